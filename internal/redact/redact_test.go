package redact

import (
	"strings"
	"testing"
)

// In each case the secret stands between ‹ and ›.
func TestString(t *testing.T) {
	tail := strings.Repeat("a1B2", 9) // keys are put together here so that scanners do not take them for real
	for _, c := range []string{
		"use ‹ghp_" + tail + "› here", "‹sk-ant-api03-" + tail + "›", "‹sk-" + tail + "›.", "id ‹AKIA" + "IOSFODNN7EXAMPLE›", "‹xoxb-1-" + tail + "›",
		"‹eyJ" + tail + ".eyJ" + tail + "." + tail + "›.",
		"DB_PASSWORD=‹swordfish› make", "export API_KEY='‹two words›'", "GITHUB_TOKEN=‹abcdef›", `{"client_secret": "‹s3cr3t›", "a": 1}`, `{\"password\":\"‹s3cr3t›\"}`,
		"password: ‹hunter2›\n", "apiKey := \"‹abc123›\"", "KEY=‹placeholder-value-1234›", "the password is ‹hunter2›.", "?token=‹" + tail + "›&a=1",
		"Authorization: Bearer ‹abc.def›", "-H 'X-Api-Key: ‹abc123›'", "curl -u admin:‹s3cr3t› x", "--password ‹swordfish› --user x", "mysql -u root -p‹s3cr3t› db",
		"postgres://app:‹p@ss›@db:5432/x", "https://‹" + tail + "›@example.com", "-----BEGIN RSA PRIVATE KEY-----‹ MIIB ›-----END RSA PRIVATE KEY-----",
		"API_KEY_PROD=‹abc123›", "PASS=‹abc123›", "Uid=sa;Pwd=‹abc123›;Db=x", "?key=‹" + tail + "›", "the API key is ‹" + tail + "›", "api key is: ‹" + tail + "›", "**Password:** ‹abc123›",
		"the token:\n‹" + tail + "›", `env["API_KEY"] = "‹abc›"`, "<password>‹abc›</password>", "IDENTIFIED BY '‹abc123›'", "docker login -u a -p ‹abc123›", "redis-cli -a ‹abc123›",
		"curl -uadmin:‹abc123›", "Password: ‹Tr0ub4dor&3xyz›", "postgres://u:‹pa/ss1›@h/db", "‹SG." + tail + "." + tail + "›", `a\n‹ghp_` + tail + "›", "a%3D‹ghp_" + tail + "›",
		"-----BEGIN PRIVATE KEY-----‹ " + tail + " " + tail + "› Never log it.",

		"password = hash(password)", "MAX_TOKEN=4096", "--- PASS: TestTotal", "TOKEN_FILE=token.txt", "http://localhost:8080/a@b", "it starts with -----BEGIN PRIVATE KEY----- you know",
		"FAIL total: want 3, got 1", "unexpected token: }", "SyntaxError: Unexpected token 'export'", "password: must not be empty", "error: key not found", "max_tokens=4096",
		"TOKEN=$TOKEN", "if token == nil", "cache-key: linux-node-20-abcdef", "npm_package_version_number_1", "sk-learn-compatible-estimators", "ssh://git@example.com:22/x",
		"commit 6008b81b6008b81b6008b81b6008b81b6008b81b", "docker run -u 1000:1000 x", "auth::tests::token::ok", "PWD=/home/dev", "mkdir -p a", "rotate the key tomorrow",
	} {
		before, rest, _ := strings.Cut(c, "‹")
		secret, after, hasSecret := strings.Cut(rest, "›")
		want := c
		if hasSecret {
			want = before + Mark + after
		}
		for _, skim := range []bool{false, true} {
			if got := redact(before+secret+after, skim); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestEveryPrefixIsFoundInLongText(t *testing.T) {
	filler := strings.Repeat("nothing here\n", 500)
	for prefix := range strings.FieldsSeq(surePrefixes + " " + weakPrefixes) {
		if got := String(filler + prefix + strings.Repeat("z9", 16) + "\n"); got != filler+Mark+"\n" {
			t.Errorf("%s: got %q", prefix, got[len(filler):])
		}
	}
}

func TestLineRedactsBeforeItCuts(t *testing.T) {
	if got := Line("bad \x1b[31mghp_\x1b[1m"+strings.Repeat("a1", 18), 20); got != "bad "+Mark {
		t.Errorf("got %q", got)
	}
}

func FuzzString(f *testing.F) {
	for _, seed := range []string{"password=", "token: \"", "a://", "-----BEGIN PRIVATE KEY-----\na\n", "mysql -p", "key is", "secret  =>", "a_pw=abc x -u a:bcd", "Cookie: a1b2c3d4e5f6g7 sig=a1b2c3d4e5f6g7 A_DSN=a1b2c3d4e5f6g7"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if got := redact(s, false); strings.Count(got, "\n") != strings.Count(s, "\n") || got != redact(s, true) {
			t.Errorf("%q became %q, or when skimmed %q", s, got, redact(s, true))
		}
	})
}
