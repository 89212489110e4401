package keyformat

import (
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Keys are made up at run time, so that no scanner takes this file for a leak.

const (
	hexDigits   = "0123456789abcdef"
	upperDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	alnums      = upperDigits + "abcdefghijklmnopqrstuvwxyz"
)

type noise struct{ *rand.Rand }

func newNoise(seed uint64) noise { return noise{rand.New(rand.NewPCG(seed, 0))} }

func (n noise) of(characters string, length int) string {
	s := make([]byte, length)
	for i := range s {
		s[i] = characters[n.IntN(len(characters))]
	}
	return string(s)
}

func (n noise) alnum(length int) string  { return n.of(alnums, length) }
func (n noise) hex(length int) string    { return n.of(hexDigits, length) }
func (n noise) base64(length int) string { return n.of(alnums+"+/", length) }

func (n noise) uuid() string {
	return strings.Join([]string{n.hex(8), n.hex(4), n.hex(4), n.hex(4), n.hex(12)}, "-")
}

func (n noise) jwt(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode([]byte(claims)) + "." + n.alnum(43)
}

var unmark = strings.NewReplacer("‹", "", "›", "")

func marked(text string) string {
	for _, m := range slices.Backward(Find(text)) {
		text = text[:m.From] + "‹" + text[m.From:m.To] + "›" + text[m.To:]
	}
	return text
}

// check requires that Find matches exactly what stands between ‹ and › in each case.
func check(t *testing.T, cases ...string) {
	t.Helper()
	for _, want := range cases {
		if got := marked(unmark.Replace(want)); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestMarkedKeys(t *testing.T) {
	n := newNoise(1)
	tail := strings.Repeat("a1B2", 9)
	check(t,
		"use ‹ghp_"+tail+"› here", "‹sk-ant-api03-"+tail+"›", "‹sk-"+tail+"›.", "‹xoxb-1-"+tail+"›",
		"‹eyJ"+tail+".eyJ"+tail+"."+tail+"›.", "‹SG."+tail+"."+tail+"›",
		"id ‹AKIA"+n.of(upperDigits, 16)+"›", "?Credential=‹ASIA"+n.of(upperDigits, 16)+"›/20250101/us-east-1/s3/aws4_request",
		"‹gsk_"+n.alnum(52)+"›,‹xai-"+n.alnum(80)+"›", "Bearer ‹ya29.a0"+n.alnum(150)+"›", "‹hvs."+n.alnum(24)+"›",
		"https://hooks.slack.com/services/‹T"+n.of(upperDigits, 9)+"/B"+n.of(upperDigits, 9)+"/"+n.alnum(24)+"›",
		"https://discord.com/api/webhooks/‹"+n.of("0123456789", 19)+"/"+n.alnum(68)+"›?wait=true",
		"https://api.telegram.org/bot‹583920147:AA"+n.alnum(33)+"›/getMe",
		"token = \"‹"+n.alnum(14)+".atlasv1."+n.alnum(67)+"›\"", "secret: ‹"+n.alnum(3)+"8Q~"+n.alnum(34)+"›",
		"‹"+n.jwt(`{"iss":"supabase","role":"service_role"}`)+"›",
		"client-key-data: ‹"+base64.StdEncoding.EncodeToString([]byte(pem("RSA ", "\n"+n.base64(200)+"\n")))+"›",
		"‹EAAA"+n.alnum(60)+"›\n‹EAAA"+n.alnum(60)+"›\n", n.hex(64)+"\n‹EAAA"+n.alnum(60)+"›\n",
	)
	for prefix := range strings.FieldsSeq("AIza AGE-SECRET-KEY- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gsk_ sk-ant- sk-proj- " +
		"sk_live_ sk_test_ rk_live_ xoxb- xoxp- xoxa- xoxs- xapp- whsec_ shpat_ dop_v1_ dckr_pat_ pypi-AgE lin_api_ " +
		"sk- npm_ hf_ xai- sbp_ pplx-") {
		check(t, strings.Repeat("nothing here\n", 500)+"‹"+prefix+strings.Repeat("z9", 16)+"›\n")
	}
}

func TestWordBoundaries(t *testing.T) {
	key := "ghp_" + newNoise(2).alnum(36)
	for _, before := range []string{
		"", " ", "=", "é", `a\n`, `a\t`, "a%3D", "a%253d", `a\u003d`, `a\x3d`, "-", "+", `a\n-`, "${TOKEN:-", " _",
		"\x1b[31m", "\x1b[01;31m\x1b[K", `\033[31m`, `\x1b[1;32m`, `\u001b[0m`, `\e[m`, "^[[38;5;196m", "https://x-access-token:",
	} {
		check(t, before+"‹"+key+"›", before+"‹"+key+"›@github.com", before+"‹"+key+"›\x1b[0m")
	}
	check(t, "a"+key, "9"+key, "my_"+key, "my-"+key, "31m"+key, `\a`+key, key+"_suffix")
}

func TestLabelledKeys(t *testing.T) {
	n := newNoise(3)
	key := "‹" + n.hex(40) + "›"
	check(t,
		"datadog_api_key = "+key, "export DATADOG_APP_KEY='"+key+"'", `{"myDatadogToken": "`+key+`"}`, `{\"datadog-key\":\"`+key+`\"}`,
		"<datadogKey>"+key+"</datadogKey>", "--datadog-api-key "+key, "Datadog API key: "+key+".", `env["DATADOG_KEY"] || "`+key+`"`,
		"const datadogKey =\n  '"+key+"'", `setDatadogKey("`+key+`")`, `a\ndatadog_key=`+key, "**Datadog key:** `"+key+"`",
		"aws_secret_access_key      = ‹"+n.base64(40)+"›", `"SecretAccessKey": "‹`+n.base64(40)+`›"`,
		"HEROKU_API_KEY=‹"+n.uuid()+"›", "zendesk: ‹"+n.alnum(40)+"›",
		"JIRA_TOKEN=‹ATATT3"+n.alnum(18)+"="+n.alnum(160)+"›",
	)
	sha := n.hex(40)
	check(t,
		"api_key = "+sha, "DATADOG_COMMIT="+sha, `"vim-datadog": "`+sha+`"`, "datadog_key_sha1: "+sha, "datadog_cache_key: "+sha,
		"uses: datadog/key-action@"+sha, "fix the datadog key "+sha, "datadog_key\n"+sha, "datadog_key="+sha+"00",
		"DISCORD_PUBLIC_KEY="+n.hex(64), "HEROKU_APP_ID="+n.uuid(), "ALGOLIA_SEARCH_KEY="+n.hex(32), "ASANA_OAUTH_CLIENT_ID="+n.hex(32),
		"https://sentry.io/?sentry_key="+n.hex(32), "nonlinear_key = "+n.hex(32), "dropbox_token = "+"readAccessToken",
		"confluentKey = "+"loadV2Api3Key4Id(env)", "TWITCH_SECRET="+strings.Repeat("x", 30),
		"FASTLY_TOKEN="+"put-the-token-from-the-page-here",
		"aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/"+"bPxRfiCYEXAMPLEKEY",
	)
}

func TestLookalikes(t *testing.T) {
	n := newNoise(4)
	check(t,
		"AKIA"+"IOSFODNN7EXAMPLE", "AKIA"+"I44QH8DHBEXAMPLE", "sk_test_"+"4eC39HqLyjWD"+"arjtT1zdp7dc", "ghp_"+"16C7e42F292c"+n.alnum(24),
		n.jwt(`{"sub":"1234567890","name":"John Doe","iat":1516239022}`), n.jwt(`{"iss":"supabase-demo","role":"service_role"}`),
		n.jwt("{\n    \"role\": \"service_role\",\n    \"iss\": \"supabase-demo\"\n}"), n.jwt(`{"iss":"supabase","role":"anon"}`),
		n.jwt(`{"some": "payload"}`),

		"ghp_"+strings.Repeat("x", 36), "ghp_"+strings.Repeat("0", 36), "ghp_"+strings.Repeat("abcdef1234", 4),
		"sk-ant-"+"YOUR_API_KEY_GOES_HERE_123",
		"sk-proj-"+"abc123def456ghi789jkl012", "sk_live_"+"a1b2c3d4e5f6g7h8i9j0", "glpat-"+"this-is-not-a-real-token",
		"xoxb-"+"test-token-for-unit-tests",
		"sk_live_"+n.alnum(4)+strings.Repeat("X", 8)+n.alnum(4), "sk-ant-api03-...", "whsec_"+"ReplaceThisWithTheSigningSecret",
		"https://hooks.slack.com/services/"+"T00000000/B00000000/"+strings.Repeat("X", 24), `ghp_[A-Za-z0-9]{36}`,

		"pk_live_"+n.alnum(24), "sb_publishable_"+n.alnum(31), "pk.eyJ"+n.alnum(60)+"."+n.alnum(22), "ssh-ed25519 AAAAC3Nz"+n.base64(60),
		"assets/ico-"+n.hex(32)+".png", "commit "+n.hex(40), "sha256:"+n.hex(64), "id: "+n.uuid(),
		`"integrity": "sha512-`+n.base64(40)+"/AIza"+n.alnum(35)+"/"+n.base64(5)+`=="`,
		"data:image/png;base64,"+n.base64(90)+"+AKIA"+n.of(upperDigits, 16)+"/"+n.base64(90), n.base64(64)+"\nEAAA"+n.alnum(60)+"\n",

		"npm_package_version_number_1", "sk-learn-compatible-estimators", "hf_loadPretrainedModelWithTokenizer", "ASIA"+"PACIFICNORTHEAST",
		"sk_test_"+"shouldRejectExpiredCards", "github_pat_validation_error_message_text", "ya29.c.someOrdinaryPropertyName",
	)
}

func TestNames(t *testing.T) {
	n := newNoise(5)
	var names []string
	for _, match := range Find("ghp_" + n.alnum(36) + " OKTA_TOKEN=00" + n.alnum(40) + " " + pem("", n.base64(64))) {
		names = append(names, match.Name)
	}
	if want := []string{"github-token", "okta-key", "private-key"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestPlainTextCostsNoAllocation(t *testing.T) {
	if allocations := testing.AllocsPerRun(3, func() { Find(ordinaryText) }); allocations > 0 || Find(ordinaryText) != nil {
		t.Errorf("%v allocations, and matches %v", allocations, Find(ordinaryText))
	}
}

const ordinaryText = `2025-03-04T10:19:42.1234567Z PASS src/checkout/cart.test.ts (1.2 s)
func (s *Store) Load(ctx context.Context, path string) (*Session, error) {
	// The default is used when the table has no entry for this key.
	data, err := os.ReadFile(filepath.Join(s.directory, path))
	if err != nil {
		return nil, fmt.Errorf("read session: %w", err)
	}
tests/test_orders.py::test_total_includes_tax PASSED                     [ 42%]
    at Object.<anonymous> (/srv/app/node_modules/express/lib/router/index.js:284:15)
`

func BenchmarkFind(b *testing.B) {
	text := strings.Repeat(ordinaryText, 2000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text)
	}
}

func BenchmarkBuildIndex(b *testing.B) {
	for b.Loop() {
		new(formatsByLiteral).build()
	}
}
