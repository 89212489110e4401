package policy_test

import (
	"strings"
	"testing"

	"enforce/internal/hooktest"
)

const (
	random   = "Zq7Lm2Xv9Rt4Kp8Wn3Hd6Bc1"
	keyLine  = "MIIEvQ7Lm2Xv9Rt4Kp8Wn3Hd6Bc1Ys5Fg0JaZq7Lm2Xv9Rt4Kp8Wn3Hd6Bc1Ys5F\n"
	tokenSet = "API_TOKEN=" + random + "\n"
)

func pem(kind string) string {
	return "-----BEGIN " + kind + "-----\n" + strings.Repeat(keyLine, 3) + "-----END " + kind + "-----\n"
}

func wantPrivate(s *hooktest.ScratchProject, want bool, names ...string) {
	s.T.Helper()
	project := s.Project()
	for _, name := range names {
		if rule, got := project.Private(project.Locate(s.Path(name))); got != want {
			s.T.Errorf("%s: private is %v (%s)", name, got, rule.Text)
		}
	}
}

func TestUnderADefaultRuleTheContentDecides(t *testing.T) {
	s := hooktest.New(t)
	cases := []struct {
		tracked, private bool
		files            map[string]string
	}{
		{true, false, map[string]string{
			".env.test":  "LOG_LEVEL=debug\nDB_PASSWORD=postgres\nJWT_SECRET=test-secret-123\nGREETING=hello-from-the-tests\n",
			".envrc":     "use flake\n",
			"server.pem": pem("CERTIFICATE"), "public.key": pem("PUBLIC KEY"), "chart/templates/secret.yaml": "data:\n" +
				"  password: {{ .Values.password }}\n",
			"locales/de/secrets.json": `{"password": "Passwort"}`, "src/id_rsa_parser.go": "package keys\n", "web/.npmrc": "save-exact=true\n",
			"testdata/server.key": pem("PRIVATE KEY"), "test/fixtures/.env": tokenSet, "config/database.yml": "test:\n  password: postgres\n",
			"gradle.properties": "org.gradle.jvmargs=-Xmx2048m\n", "dev.tfvars": "region = \"eu-west-1\"\n",
		}},
		{true, true, map[string]string{".env.production": tokenSet, "deploy/tls.key": pem("PRIVATE KEY"),
			"android/release.jks": "\xfe\xed\x00\x00"}},
		{false, false, map[string]string{"web/.env": "PORT=3000\nNODE_ENV=development\nAPI_URL=http://localhost:3000\n",
			"../api/ca.pem": pem("CERTIFICATE")}},
		{false, true, map[string]string{
			".env": "DB_PASSWORD=postgres\n", ".env.local": "PARTNER=something-unheard-of\n", "testdata/new.key": pem("PRIVATE KEY"),
			".npmrc": "//npm.internal/:_authToken=" + random, "ops/kubeconfig": "users:\n- user:\n    token: " + random,
			"fullchain.pem":    pem("EC PRIVATE KEY"),
			"prod.auto.tfvars": `db_password = "k9Tr0ub4x"`, "auth.json": `{"bearer": {"repo.internal": "` + random + `"}}`,
			"local.settings.json": `{"Values": {"Storage": "AccountName=shop;AccountKey=` + random + `"}}`,
			"config/master.key":   "9f8e7d6c5b4a39281706f5e4d3c2b1a0",
			"../api/.env":         tokenSet, "../api/deploy.pem": pem("RSA PRIVATE KEY"), "~/.shop-secrets/.env.production": tokenSet,
			"~/.kube/config": "token: " + random,
		}},
	}
	s.Git("init", "-q")
	for _, c := range cases {
		s.WriteAll(c.files)
		if c.tracked {
			s.Git("add", "-f", ".")
		}
	}
	for _, c := range cases {
		for name := range c.files {
			wantPrivate(s, c.private, name)
		}
	}
	// A file that is not there may come from git's history, so its name has to speak for it.
	wantPrivate(s, true, "gone/.env", "gone/id_rsa", "gone/tls-key.pem", "~/.aws/credentials")
	wantPrivate(s, false, "gone/.npmrc", "gone/cert.pem", "gone/gradle.properties", "../gone/auth.json")
}

func TestARuleThatTheUserWroteAlwaysDenies(t *testing.T) {
	for name, edit := range map[string]func(defaults string) string{
		"after the defaults":  func(defaults string) string { return defaults + ".env.*\n" },
		"before the defaults": func(defaults string) string { return ".env.test\n" + defaults },
		"among the defaults":  func(defaults string) string { return strings.Replace(defaults, "\n.env\n", "\n.env\n.env.test\n", 1) },
		"in their own file":   func(string) string { return ".env.*\n" },
	} {
		t.Run(name, func(t *testing.T) {
			s := hooktest.New(t)
			s.WriteAll(map[string]string{".env.test": "LOG_LEVEL=debug\n", "../api/.env.test": "LOG_LEVEL=debug\n"})
			s.Write(".enforce/private.ignore", edit(s.Read(".enforce/private.ignore")))
			wantPrivate(s, true, ".env.test")
			wantPrivate(s, false, "../api/.env.test")
		})
	}
}
