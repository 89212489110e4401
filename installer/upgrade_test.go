package installer

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"enforce/policy"
)

const privateFile = ".enforce/private.ignore"

// edited returns the first edition with each line replaced by the text after it.
func edited(pairs ...string) string {
	text := privateEdition1
	for i := 0; i < len(pairs); i += 2 {
		text = strings.Replace(text, "\n"+pairs[i]+"\n", "\n"+pairs[i+1], 1)
	}
	return text
}

func TestTheEditionsAreNumberedInTurn(t *testing.T) {
	all := privateEditions()
	for i, edition := range all[1:] {
		block := splitAtMarks(edition).block
		if block[0] != editionMark+strconv.Itoa(i+2) {
			t.Errorf("edition %d opens with %q", i+2, block[0])
		}
		rules := slices.DeleteFunc(slices.Sorted(slices.Values(block)), func(line string) bool { return !isRule(line) })
		if n := len(rules); len(slices.Compact(rules)) != n {
			t.Errorf("edition %d has a rule twice", i+2)
		}
	}
}

func TestAnUpgradeKeepsTheEncoding(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
			return encoded
		}
	}
	const own = "\n# Ours\n/café/  \n\n.npmrc\n"
	for name, save := range map[string]func(string) string{
		"plain":    func(s string) string { return s },
		"BOM":      func(s string) string { return bom + s },
		"CRLF":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":       func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"Latin-1":  func(s string) string { return strings.ReplaceAll(s, "é", "\xe9") },
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	} {
		s := newShop(t)
		s.Write(privateFile, save("# Licence\n"+privateEdition1+own))
		s.writePolicy()
		if got := s.Read(privateFile); got != save("# Licence\n"+policy.DefaultPrivate()+own) {
			t.Errorf("%s: got %q", name, got)
		}
		if s.writePolicy() {
			t.Errorf("%s: a second run changed the policy", name)
		}
	}
}

func TestTheUsersEditsKeepTheirEffect(t *testing.T) {
	envSection, _, _ := strings.Cut(privateEdition1, "# Private keys")
	for name, c := range map[string]struct{ file, own, suspected, passed string }{
		"inserted":          {file: edited(".pgpass", ".pgpass\n# Ours\ncredentials/\n.npmrc\n"), own: "credentials/a.go .npmrc"},
		"at the top":        {file: ".secrets/\n" + privateEdition1, own: ".secrets/a"},
		"an exception":      {file: edited(".dev.vars", ".dev.vars\n!.env.ci\n!config/*.json\n"), suspected: ".env.ci2", passed: ".env.ci"},
		"under a default":   {file: edited(".envrc", ".envrc\n.env*\n"), own: ".envoy", passed: ".env.example"},
		"a whole folder":    {file: "config/*\n" + privateEdition1, own: "config/a config/credentials/a", passed: "config/.env.example"},
		"overridden":        {file: "!test.pem\n" + privateEdition1, suspected: "test.pem"},
		"in their order":    {file: "!.envoy\n.env*\n!.envy\n" + privateEdition1, own: ".envoy", passed: ".envy .env.example"},
		"deleted":           {file: edited(".envrc", "", "*.key", "", "!.env*sample", ""), suspected: ".env.sample", passed: ".envrc a.key"},
		"commented out":     {file: edited(".envrc", "# .envrc\n", "*.p12", "#*.p12\n"), passed: ".envrc a.p12"},
		"changed":           {file: edited("secrets.json", "/secrets.json\n"), own: "secrets.json", passed: "a/secrets.json"},
		"now in a wider":    {file: edited("terraform.tfvars", ""), suspected: "prod.tfvars", passed: "terraform.tfvars"},
		"its heir is gone":  {file: edited("*.pem", ""), own: "key.pem", passed: "a.pem pubkey.pem"},
		"repeated":          {file: privateEdition1 + ".envrc", own: ".envrc"},
		"one section alone": {file: envSection, suspected: ".env", passed: "a.pem ~/.npmrc"},
	} {
		upgraded, ok := privateEditions().upgrade(c.file)
		_, again := privateEditions().upgrade(upgraded)
		if !ok || again {
			t.Errorf("%s: upgraded is %v, and then %v", name, ok, again)
		}
		lines := splitAtMarks(upgraded)
		for _, line := range splitAtMarks(c.file).block {
			if !strings.Contains(privateEdition1, line+"\n") && !slices.Contains(slices.Concat(lines.head, lines.block, lines.tail), line) {
				t.Errorf("%s: lost %q", name, line)
			}
		}
		for want, paths := range map[string]string{"own": c.own, "suspected": c.suspected, "passed": c.passed} {
			for path := range strings.FieldsSeq(paths) {
				if got := verdictOn(t, upgraded, path); got != want {
					t.Errorf("%s: %s is %s, want %s", name, path, got, want)
				}
			}
		}
	}
}

// verdictOn says whether a path is private whatever it holds, only with a secret, or never.
func verdictOn(t *testing.T, rules, path string) string {
	t.Helper()
	s := newShop(t)
	s.Write(privateFile, rules)
	for _, c := range [][2]string{{"\n", "own"}, {"DB_PASSWORD=plum-Otter-7731-velvet\n", "suspected"}} {
		s.Write(path, c[0])
		project := s.Project()
		if _, private := project.Private(project.Locate(s.Path(path))); private {
			return c[1]
		}
	}
	return "passed"
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	current := policy.DefaultPrivate()
	title, _, _ := strings.Cut(privateEdition1, "\n")
	for name, text := range map[string]string{
		"empty":           "",
		"the user's own":  ".env\n.env.*\n*.pem\n*.key\nid_rsa*\n.netrc\ncredentials.json\nsecrets.yaml\n",
		"under our title": title + "\n.env\n/data/\n",
		"edited":          strings.Replace(current, "\n.env\n", "\nmine\n", 1),
		"a newer build's": strings.Replace(current, editionMark, editionMark+"1", 1),
		"without marks":   strings.NewReplacer(defaultsBegin, "", defaultsEnd, "").Replace(current),
		"without an end":  strings.Replace(current, defaultsEnd, "", 1),
	} {
		if got, ok := privateEditions().upgrade(text); ok || got != text {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestALaterBuildUpgradesTheBlockAgain(t *testing.T) {
	file := func(edition int, block, after string) string {
		return "# Title\n" + defaultsBegin + "\n" + editionMark + strconv.Itoa(edition) + "\n" + block + defaultsEnd + "\n" + after
	}
	later := releasedDefaults{"", file(2, "a\nretired\nb\nc\n!c.ok\n", ""), file(3, "a\nb\nc\nnew\n!c.ok\n", "")}
	got, _ := later.upgrade("above\n" + file(2, "# Why\nmine\nretired\n# b\nc\nc.*\n!c.ok\n", "below\n"))
	if want := "above\n" + file(3, "# b\nc\nnew\nc.*\n!c.ok\n", "\n# Why\nmine\nbelow\n"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
