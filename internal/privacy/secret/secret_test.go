package secret

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const random = "Zq7Lm2Xv9Rt4Kp8Wn3Hd6Bc1"

func definesSigning(name string) bool { return name == "PAYMENTS_SIGNING" || name == "DB_PASSWORD" }

// checkMarked requires that find matches what stands between ‹ and › in each case, and nothing else.
func checkMarked(t *testing.T, find func(string, func(string) bool) []Match, cases ...string) {
	t.Helper()
	for _, want := range cases {
		want = strings.ReplaceAll(want, "RANDOM", random)
		text := strings.NewReplacer("‹", "", "›", "").Replace(want)
		found := find(text, definesSigning)
		slices.SortFunc(found, func(a, b Match) int { return cmp.Compare(b.From, a.From) })
		got := text
		for _, m := range slices.CompactFunc(found, func(a, b Match) bool { return a.From == b.From && a.To == b.To }) {
			got = got[:m.From] + "‹" + got[m.From:m.To] + "›" + got[m.To:]
		}
		if got != want {
			t.Errorf("got  %s\nwant %s", got[max(len(got)-200, 0):], want[max(len(want)-200, 0):])
		}
	}
}

var code = []string{
	"password = request.form['password']", "api_key = settings.API_KEY", "password = hash(password)", "Password: password,",
	"password: str", "password: Optional[str] = None", "secret: Uint8Array,", "login(user=user, password=password)",
	"const apiKey = process.env.API_KEY2", "DB_PASSWORD = os.environ[\"DB_PASSWORD\"]", "DB_PASSWORD = decryptedValue2",
	"DB_PASSWORD: ${{ secrets.DB_PASSWORD }}", "DB_PASSWORD=${DB_PASSWORD:-postgres}", "DB_PASSWORD=$(openssl rand -hex 16)",
	"token = await getToken()", "self.password = password", "access_token: data?.access_token,", "let password = &args.password;",
	"const secret = base64Decode(input)", "client_secret=config.clientSecret", "password = new Password(input)", "if token == nil",
	"func check(password string, key []byte)", "DB_PASSWORD=your-password-here", "API_KEY=<your key>", "TOKEN=$TOKEN",
	"postgres://user:${DB_PASSWORD}@db/shop", "postgres://user:password@localhost/db", "ssh://git@example.com:22/x",
	"aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", "\"integrity\": \"sha512-RANDOMRANDOM==\"",
	"MAX_TOKEN=4096", "--- PASS: TestTotal", "TOKEN_FILE=token.txt", "TOKEN_STORE=file", "http://localhost:8080/a@b",
	"unexpected token: }", "SyntaxError: Unexpected token 'export'", "password: must not be empty", "error: key not found",
	"max_tokens=4096", "cache-key: linux-node-20-abcdef", "restored from key: mise-v0-linux-f804a68745ce7318", "PWD=/home/dev",
	"commit 6008b81b6008b81b6008b81b6008b81b6008b81b", "docker run -u 1000:1000 x", "auth::tests::token::ok", "mkdir -p a",
	"rotate the key tomorrow", "a `Password:` prompt, and `more`", "**Key Limitations**", "gh secret set API_KEY < key.txt",
	"echo \"$KEY\" | gh secret set API_KEY --repo shop/api2", "heroku config:set NODE_ENV=production --app shop-staging2",
	"passphrase: configured.passphrase", "private_key: ed25519.Ed25519PrivateKey,", "NLMSGERR_ATTR_COOKIE = C.NLMSGERR_ATTR_COOKIE",
	"DB_PASSWORD: v2ApiKey,", "sed -i 's/^DB_PASSWORD=.*/x/' .env", "password: hashedPassword\n", "RESET_PASSWORD = 'auth/RESET_PASSWORD'",
	"forgotPassword: '/forgot-password'", "password: 'Password is required'", "ENV DB_PASSWORD $DB_PASSWORD",
	"PAYMENTS_SIGNING=", "DB_PASSWORD=[enforce-masked:DB_PASSWORD]", "DB_PASSWORD=[redacted]",
}

func TestCodeAndSettingsAreLeftAlone(t *testing.T) {
	checkMarked(t, Certain, code...)
	checkMarked(t, Possible, code...)
}

func TestWhatIsCertain(t *testing.T) {
	cases := []string{
		"+PAYMENTS_SIGNING=‹RANDOM›", "-PAYMENTS_SIGNING=‹heron-Quilt-5520›", "1f3a:.env:2:PAYMENTS_SIGNING=‹k9Tr0ub4x›\n",
		".env-3-PAYMENTS_SIGNING='‹k9Tr0ub4x›'", `{"DB_PASSWORD": "‹plum-Otter-7731›"}`, "      DB_PASSWORD: ‹plum-Otter-7731›\n",
		`"Env": ["DB_PASSWORD=‹plum.Otter.7731›", "A=1"]`, "aws_secret_access_key = ‹RANDOM/RANDOM›", `{"client_secret":"‹RANDOM›"}`,
		"- name: DB_PASSWORD\n-  value: ‹old-Heron-4415›\n", "ENV DB_PASSWORD ‹old-Heron-4415›\n", "<DB_PASSWORD>‹old-Heron-4415›</DB_PASSWORD>",
		"> Authorization: Bearer ‹RANDOM›", "postgres://shop:‹heron-Quilt-5520›@db.internal/shop", "origin https://‹RANDOM›@git.internal/a",
	}
	checkMarked(t, Certain, cases...)
	checkMarked(t, Possible, cases...)
	// Tests and examples are full of these, and the agent needs them.
	checkMarked(t, Certain, `password: "hunter2"`, `const password = "Passw0rd!"`, "DB_PASSWORD=testpassword123", "DB_PASSWORD=postgres",
		`"nextPageToken": "RANDOM"`, "DB_PASSWORD: 'Required!'", "postgres://app:s3cr3tpw@host/db", "redis://:test1234@localhost")
}

func TestWhatIsPossible(t *testing.T) {
	checkMarked(t, Possible,
		"DB_PASSWORD=‹swordfish› make", "export API_KEY='‹two words›'", `{"client_secret": "‹s3cr3t›", "a": 1}`, `{\"password\":\"‹s3cr3t›\"}`,
		"password: ‹hunter2›\n", `apiKey := "‹abc123›"`, "KEY=‹placeholder-value-1234›", "the password is ‹hunter2›.", "?token=‹RANDOM›&a=1",
		"Authorization: Bearer ‹abc.def›", "-H 'X-Api-Key: ‹abc123›'", "curl -u admin:‹s3cr3t› x", "--password ‹swordfish› --user x",
		"mysql -u root -p‹s3cr3t› db", "postgres://app:‹p@ss›@db:5432/x", "API_KEY_PROD=‹abc123›", "PASS=‹abc123›",
		"Uid=sa;Pwd=‹abc123›;Db=x", "the API key is ‹RANDOM›", "api key is: ‹RANDOM›", "**Password:** ‹abc123›", "the token:\n‹RANDOM›",
		`env["API_KEY"] = "‹abc›"`, "<password>‹abc›</password>", "IDENTIFIED BY '‹abc123›'", "docker login -u a -p ‹abc123›",
		"redis-cli -a ‹abc123›", "curl -uadmin:‹abc123›", "Password: ‹Tr0ub4dor&3xyz›", "postgres://u:‹pa/ss1›@h/db")
}

func TestLiteralsGivenToASecretStore(t *testing.T) {
	for _, command := range []string{
		`echo "‹RANDOM›" | gh secret set API_KEY`, "printf '%s' ‹RANDOM› | npx wrangler secret put PAY",
		`printf '‹RANDOM›\n' | gcloud secrets create a --data-file=-`,
		"gh secret set PAY --repo shop/api2 --body ‹RANDOM›", "gh secret set PAY --body=‹RANDOM›", "gh secret set PAY <<< '‹RANDOM›'",
		"cd web && echo -n ‹RANDOM› | vercel env add PAY production", "fly secrets set PAY=‹RANDOM› REGION=ams",
		"doppler secrets set PAY ‹RANDOM›",
		"kubectl create secret generic shop --from-literal=pay=‹RANDOM›", "aws ssm put-parameter --name /shop/pay \\\n  --value '‹RANDOM›'",
		"aws secretsmanager put-secret-value --secret-id pay --secret-string ‹RANDOM›", "az keyvault secret set --name pay --value ‹RANDOM›",
		"kubectl create secret generic a --from-literal=db-pay=‹RANDOM›", `gh secret set PAY -b"‹RANDOM›"`,
		"gh secret set PAY <<END\n‹RANDOM›\nEND",
		`aws secretsmanager create-secret --name a --secret-string '{"password":"‹RANDOM›"}'`,
		"vault kv put secret/shop pay=‹RANDOM›", "heroku config:set PAY=‹RANDOM›", "dotnet user-secrets set Pay ‹RANDOM›",
		"echo ‹RANDOM› | docker login -u shop --password-stdin", "pulumi config set --secret pay ‹RANDOM›", "netlify env:set PAY ‹RANDOM›",
	} {
		checkMarked(t, Possible, command, strings.Repeat("nothing here ", 200)+command)
		plain := strings.NewReplacer("‹", "", "›", "", "RANDOM", random).Replace(command)
		if got := Stored(plain); len(got) != 1 || got[0].Text != random {
			t.Errorf("%s: learnt %v", plain, got)
		}
	}
}

func TestTheEnvironment(t *testing.T) {
	var got []string
	for _, v := range InEnvironment([]string{
		"DEPLOY_TOKEN=" + random, "PGPASSWORD=k9Tr0ub4x", "DATABASE_URL=postgres://shop:heron-Quilt-5520@db/shop",
		"VAULT_PASSPHRASE=walnut lantern oboe",
		"A_PASSWORD=TrOubadorX", "WEBHOOK_URL=https://hooks.internal/a/" + random, "B_PASSWORD=keycloak", "TOKEN_ENCODING=cl100k_base",
		"PWD=/home/dev/shop2024", "OLDPWD=/home/dev/shop2024", "SSH_AUTH_SOCK=/tmp/ssh-Xk29fjq0Zp/agent.1", "SESSION_ID=" + random,
		"API_KEY=dummy-key-for-tests", "TOKENIZERS_PARALLELISM=false", "PASSWORD_STORE_DIR=~/store2024", "GIT_COMMIT=" + random,
		"STARSHIP_SESSION_KEY=2914317254110983", "AUTH_PROVIDER=keycloak", "PYTHON_KEYRING_BACKEND=keyring.backends.null.Keyring",
	}) {
		got = append(got, v.Name)
	}
	want := []string{"DEPLOY_TOKEN", "PGPASSWORD", "DATABASE_URL", "VAULT_PASSPHRASE", "A_PASSWORD", "WEBHOOK_URL"}
	if !slices.Equal(slices.Compact(got), want) {
		t.Errorf("got %v", got)
	}
}

// A generator may give a value without a digit, or one in which a word stands by chance.
func TestGeneratedValuesAreRecognised(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	draw := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name, alphabet string
		length, missed int
	}{
		{"PAYMENTS_SIGNING", letters, 20, 0}, {"DB_PASSWORD", letters, 8, 2}, {"DB_PASSWORD", letters + "!%&*+-?@^_", 16, 2},
		{"SECRET_KEY", "abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)", 50, 4},
		{"QUEUE_KEY", "0123456789abcdef", 32, 0}, {"MAPS", letters, 24, 20}, {"SESSION_SECRET", letters + "+/", 44, 0},
	} {
		var missed []string
		for range 2000 {
			value := make([]byte, c.length)
			for i := range value {
				value[i] = c.alphabet[draw.IntN(len(c.alphabet))]
			}
			found := InFile("/shop/.env", c.name+"='"+string(value)+"'\n").Values
			if len(found) == 0 || found[0].Text != string(value) {
				missed = append(missed, string(value))
			}
		}
		if len(missed) > c.missed {
			t.Errorf("%s: of 2000, missed %d: %v", c.name, len(missed), missed[:min(len(missed), 8)])
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range append([]string{
		"password=", "token: \"", "a://", "a://b:@", "mysql -p", "key is", "secret  =>", "a_pw=abc x -u a:bcd", "echo a | gh secret set '",
		"Cookie: a1b2c3d4e5f6g7 sig=a1b2c3d4e5f6g7", "define('", "</a", "password ", "A=\"\\\"",
	}, code...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, m := range append(Possible(s, definesSigning), Certain(s, definesSigning)...) {
			if m.From < 0 || m.From >= m.To || m.To > len(s) {
				t.Errorf("%q has the match %v", s, m)
			}
		}
		if whole, skimmed := findLabelled(s, false), findLabelled(s, true); !slices.Equal(whole, skimmed) {
			t.Errorf("%q has %v, or when skimmed %v", s, whole, skimmed)
		}
		for _, v := range slices.Concat(InFile("/shop/.env", s).Values, Stored(s), InEnvironment([]string{s})) {
			if len(v.Text) < MinLength {
				t.Errorf("%q has the value %q", s, v.Text)
			}
		}
	})
}
