package secret

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const base64Line = "MIIEvQ7Lm2Xv9Rt4Kp8Wn3Hd6Bc1Ys5Fg0JaZq7Lm2Xv9Rt4Kp8Wn3Hd6Bc1Ys5F"

func pem(kind string) string {
	return "-----BEGIN " + kind + "-----\n" + base64Line + "\n-----END " + kind + "-----\n"
}

// Each file's secrets stand between ‹ and ›, and no other text of it may be taken for one.
func TestTheSecretsOfAFile(t *testing.T) {
	for _, c := range [][2]string{
		{".env", "PORT=3000\nNODE_ENV=development\nDB_PASSWORD=‹plum-Otter-7731-velvet›\nSHORT_PASS=‹k9Tr0ub4›\nPAYMENTS_SIGNING=‹RANDOM›\n"},
		{".env", "export A_TOKEN='‹RANDOM›' # ours\r\nB_PASS=\"‹one/two #3 four›\"\n# OLD_SECRET=‹k9Tr0ub4x›\nC_PASS=‹a=b:c;d&e(9)›\n" +
			"MAPS=‹Zx81Kq93Lm20Pd› # live"},
		{".env", "DATABASE_URL=postgres://shop:‹heron-Quilt-5520›@db.internal/shop?sslmode=require\n" +
			"HOOK_URL=https://hooks.internal/in/‹RANDOM›\n"},
		{".env", "SENTRY_DSN=https://‹9f8e7d6c5b4a39281706f5e4d3c2b1a0›@o1.ingest.internal/42\nRPC=https://node.internal/v3/‹RANDOM›\n"},
		{".env", "SQL=Server=db;User Id=sa;Password=‹k9Tr0ub4x›;Encrypt=true\nDB_PASSWORD=‹$up3r$ecret9›\nPIN_PASS=‹sunflower›\n"},
		{".env", "BASE_URL=https://api.internal/v1\nREPO=shop/git-sync\nAWS_REGION=eu-central-1\nMODEL=large-4-20250514\nLLM=large-4o-mini\n" +
			"COMMIT_SHA=6008b81b6008b81b6008b81b\nNEXT_PUBLIC_MAPS_KEY=RANDOM\nCLIENT_ID=RANDOM\nKEY_PATH=./keys/a2024.pem\n" +
			"AUTH_PROVIDER=keycloak\n" +
			"DB_PASSWORD=postgres\nJWT_SECRET=your-secret-here\nAPI_KEY=${OTHER_KEY}\nCACHE_KEY=shop_cache\n" +
			"TENANT=3f2b8c1e-9d4a-4b7e-8c21-5a6f0e9d1c33\n"},
		{".env", "KEY_PEM=\"-----BEGIN PRIVATE KEY-----\n‹" + base64Line + "›\n-----END PRIVATE KEY-----\"\nPORT=1\n"},
		{".env", "DB=shop:‹k9Tr0ub4x›@tcp(db:3306)/shop\n"},
		{".env", "A_PASSWORD='‹$uperSecret!9›'\nB_PASSWORD=‹a8$(Lq2!zP›\nC_PASSWORD=‹{k9Tr0ub4x}›\nD_PASSWORD=‹/k9Tr-0ub4x›\n" +
			"E_PASSWORD=‹<k9Tr0ub4y›\n"},
		{".env", "A_PASSWORD=‹Admin@123456›\nB_PASSWORD=‹Test-Otter-Velvet›\nDBPASS=‹k9tr0ub4›\nC_PASSWORD=‹k9Tr0ub4x›\t# live\n"},
		{".env", "AUTH_HEADER=\"Bearer ‹RANDOM1›\"\nSITE_API_KEY=‹RANDOM2›\nCERT_KEY=‹RANDOM3›\nURL=postgres://u:‹9aB/k9Tr0ub4›@db/x\n"},
		{".env", "VAULT_SECRET_ID=‹3f2b8c1e-9d4a-4b7e-8c21-5a6f0e9d1c33›\nCHAT_API_HASH=‹9f8e7d6c5b4a39281706f5e4d3c2b1a0›\n"},
		{".env", "PASSWORD_BROKER=customers\nRELEASE=6008b81b6008b81b6008b81b6008b81b6008b81b\nGIT_COMMIT_SHORT=9f3a7c21be\n" +
			"PASSWORD_HASHER=argon2id\nTOKEN_EXPIRES_IN=15minutes\nTOKEN_ENCODING=cl100k_base\nCACHE_KEY=shop-cache-v2\nSQS_QUEUE=ShopOrdersV2\n" +
			"DEFAULT_LLM=Large-3-70B-Instruct\nVITE_TAG=GTM-K7X9PQ2M\nAUTH_STRATEGY=oauth2-pkce\nAPP_SECRET='$ecretf0rt3st'\n" +
			"SECRET_KEY_BASE=test_secret_key_base_for_ci_only_32chars\nAUTH_COOKIE=next-auth.session-token\n"},
		{"terraform.tfvars", "db_password = \"‹correct horse battery staple›\"\nkey_vault = \"kv-shop-prod-01\"\nssh_key = \"deployer-2024\"\n"},
		{"database.yml", "a:\n  password: ‹plum.otter.velvet›\nb:\n  password: ‹Zebra(Otter)›\n"},
		{"auth.json", `{"github-oauth":{"git.internal":"‹9f8e7d6c5b4a39281706f5e4d3c2b1a09f8e7d6c›"}}`},
		{"secret.yaml", "kind: ExternalSecret\ndata:\n  - secretKey: shop-webhook-v2\n"},
		{"secrets.yaml", "secretKey: STRIPE_WEBHOOK_SECRET\n"},
		{".env", "DB_PASSWORD=${DB_PASSWORD:-‹k9Tr0ub4x›}\nJWT_SECRET=unit-test-jwt-secret-0001\n" +
			"NEXT_PUBLIC_MAPS_KEY=AIza" + "RANDOMYs5Fg0JaTe8\n"},
		{".envrc", "use flake\nlayout python3\nexport API_TOKEN=$(pass show shop/api2)\nPATH_add bin\n"},
		{"server.pem", pem("CERTIFICATE") + pem("PUBLIC KEY")},
		{"both.pem", pem("CERTIFICATE") + strings.Replace(pem("RSA PRIVATE KEY"), base64Line, "‹"+base64Line[1:]+"x›", 1)},
		{"deploy.key", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIRANDOM dev@laptop\n"},
		{"master.key", "‹9f8e7d6c5b4a39281706f5e4d3c2b1a0›\n"},
		{".vault_pass", "‹plum-Otter-7731›\n"},
		{".npmrc", "registry=https://npm.internal/\n//npm.internal/:_authToken=‹RANDOM›\n//other.internal/:_authToken=${NPM_TOKEN}\n" +
			"save-exact=true\n"},
		{".netrc", "machine git.internal login dev password ‹k9Tr0ub4x›\nmachine b\n  password ‹heron-Quilt-5520›\n"},
		{".pgpass", "db.internal:5432:shop:dev:‹k9Tr0ub4x›\n"},
		{".git-credentials", "https://dev:‹RANDOM›@git.internal\n"},
		{"credentials", "[default]\nregion = eu-west-1\naws_secret_access_key = ‹RANDOM/RANDOM›\n"},
		{"auth.json",
			`{"http-basic":{"repo.internal":{"username":"shop2024","password":"‹k9Tr0ub4x›"}},"github-oauth":{"git.internal":"‹RANDOM›"}}`},
		{"local.settings.json", "{\n \"Values\": {\n  \"FUNCTIONS_WORKER_RUNTIME\": \"dotnet-isolated\",\n" +
			"  \"Storage\": \"AccountName=shop;AccountKey=‹RANDOM==›;Suffix=a.b\"\n }\n}"},
		{"prod.auto.tfvars", "region = \"eu-west-1\"\nami = \"ami-0c55b159cbfafe1f0\"\ndb_password = \"‹k9Tr0ub4x›\"\n"},
		{"terraform.tfstate", "{\n\"lineage\": \"3f2b8c1e-9d4a\",\n\"db_password\": {\n \"value\": \"‹k9Tr0ub4x›\"\n},\n\"groups\": [\n" +
			"\"sg-0c55b159cbfafe1f0\"\n]}"},
		{"kubeconfig", "clusters:\n- cluster:\n    certificate-authority-data: " + base64Line + "\nusers:\n- name: admin\n  user:\n" +
			"    token: ‹RANDOM›\n"},
		{"secrets.yaml", "apiVersion: v1\nkind: Secret\nmetadata:\n  name: shop\n  namespace: shop-staging2\nstringData:\n" +
			"  stripe: ‹heron-quilt-5520›\n"},
		{"secrets.yaml", "env:\n  - name: DB_PASSWORD\n    value: ‹k9Tr0ub4x›\n  - name: IMAGE_TAG\n    value: release-2024-11\n"},
		{"secrets.yaml", "kind: Secret\ndata:\n  password: {{ .Values.password | b64enc }}\n  sealed: ENC[AES256_GCM,data:RANDOM,iv:RANDOM]\n"},
		{"settings.xml", "<server><id>shop2024</id><password>‹k9Tr0ub4x›</password></server>\n"},
		{"nuget.config", `<add key="Username" value="shop2024" />` + "\n" + `<add key="ClearTextPassword" value="‹k9Tr0ub4x›" />`},
		{"gradle.properties", "org.gradle.jvmargs=-Xmx2048m -Dfile.encoding=UTF-8\nkotlin.code.style=official\nsigning.password=‹k9Tr0ub4x›\n"},
		{"wp-config.php", "define( 'DB_NAME', 'shop2024' );\ndefine( 'DB_PASSWORD', '‹k9Tr0ub4x›' );\n" +
			"define('AUTH_KEY', getenv('AUTH_KEY2'));\n"},
		{"local_settings.py", "SECRET_KEY = '‹RANDOM›'\nDB_PASSWORD = os.environ['DB_PASSWORD']\nAPI_KEY = load_key2()\n"},
		{"id_rsa_parser.go", "package keys\n\nconst header = \"-----BEGIN RSA PRIVATE KEY-----\"\n\nvar key = parsePKCS1(block.Bytes)\n"},
		{"locales/de/auth.json", `{"password": "Passwort", "resetPassword": "Passwort-zuruecksetzen", "token": "Sitzungs-Token2"}`},
		{"secrets.json", `{"$schema": "https://json.internal/draft-07/schema", "properties": {"password": {"type": "string", "minLength": 12}}}`},
	} {
		marked := strings.ReplaceAll(c[1], "RANDOM", random)
		content := strings.NewReplacer("‹", "", "›", "").Replace(marked)
		var want, got []string
		for _, part := range strings.Split(marked, "‹")[1:] {
			value, _, _ := strings.Cut(part, "›")
			want = append(want, value)
		}
		for _, v := range InFile("/shop/"+c[0], content).Values {
			if strings.Contains(content, v.Text) && !v.Doubtful { // the rest are other spellings
				got = append(got, v.Text)
			}
		}
		slices.Sort(want)
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q in\n%s", c[0], got, want, content)
		}
	}
}

func TestAValueIsKnownAsProgramsSpellIt(t *testing.T) {
	for content, want := range map[string]string{
		`A_PASSWORD=a&b<Heron>4410`:                           `a\u0026b\u003cHeron\u003e4410`,
		`A_PASSWORD=Her/on+44=10`:                             `Her\/on+44=10`,
		`A_PASSWORD=pässwörd-77`:                              `p\u00e4ssw\u00f6rd-77`,
		`A_PASSWORD='Xk7$mP2q!z'`:                             `Xk7%24mP2q!z`,
		`B_PASSWORD='Xk7$mP2q!z'`:                             `Xk7$$mP2q!z`,
		`A_PASSWORD="it's-Heron-77"`:                          `it'\''s-Heron-77`,
		`API_KEYS=k9Tr0ub4x,heron-Quilt-5520`:                 "heron-Quilt-5520",
		`BASIC_AUTH=admin:k9Tr0ub4x`:                          "k9Tr0ub4x",
		`NEO4J_AUTH=neo4j/k9Tr0ub4x`:                          "k9Tr0ub4x",
		`APP_KEY=base64:` + random:                            random,
		`DB_PASSWORD=p@ss/w0rd&9`:                             "p%40ss%2Fw0rd%269",
		`URL=postgres://shop:p%40ss-w0rd9@db/shop`:            "p@ss-w0rd9",
		`DB_PASSWORD='k9"Tr0ub\4x'`:                           `k9\"Tr0ub\\4x`,
		`{"password": "k9\"Tr0ub4x"}`:                         `k9"Tr0ub4x`,
		"kind: Secret\ndata:\n  password: azlUcjB1YjR4Cg==\n": "k9Tr0ub4x",
	} {
		if got := InFile("/shop/secrets", content).Values; !slices.ContainsFunc(got, func(v Value) bool { return v.Text == want }) {
			t.Errorf("%s has %v, without %s", content, got, want)
		}
	}
}

func TestNoPartOfAValueIsTakenForAName(t *testing.T) {
	for _, content := range []string{"Blue_Falcon_Pass_7731\n", "ADMIN_PASSWORD=Falcon_pass:Winter7731x\n", "A_PASSWORD=Falcon-7731-x\n\x00"} {
		got := InFile("/shop/.secrets", content)
		if len(got.Values) == 0 || strings.Contains(fmt.Sprint(got.Names), "Falcon") {
			t.Errorf("%q: got %+v", content, got)
		}
		for _, v := range got.Values {
			if strings.Contains(v.Name, "Falcon") {
				t.Errorf("%q has a value named %s", content, v.Name)
			}
		}
	}
}

func BenchmarkOddFiles(b *testing.B) {
	for _, unit := range []string{"password=", "x.key=a;", "https://a.internal/b,", "token=a&", "APP_TOKEN=\n", "A_TOKEN=k9Tr0ub4x\n",
		"a: b\n"} {
		content := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(strings.TrimSpace(unit), func(b *testing.B) {
			for b.Loop() {
				InFile("/shop/.env", content)
				Possible(content, definesSigning)
			}
		})
	}
}

func TestWeakSecretsAndNames(t *testing.T) {
	got := InFile("/shop/.env", "DB_PASSWORD=postgres\nPAYMENTS_SIGNING=\nPORT=3000\npassword=abc\n")
	if !got.Weak || got.Strong() || !slices.Equal(got.Names, []string{"DB_PASSWORD", "PAYMENTS_SIGNING"}) {
		t.Errorf("got %+v", got)
	}
	if got := InFile("/shop/.env", "LOG_LEVEL=debug\nAPI_KEY=\nTOKEN_TTL=3600\nUSE_AUTH=true\n"); got.Weak || got.Strong() {
		t.Errorf("only settings: %+v", got)
	}
	if got := InFile("/shop/store.p12", "0\x82\x00\x01"); !got.Strong() {
		t.Errorf("a key store: %+v", got)
	}
}
