//go:build e2e

package keyformat

import (
	"debug/buildinfo"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

var (
	keysPerRule = flag.Int("keys", 12, "how many keys to make up for each rule of gitleaks")
	keySeed     = flag.Uint64("seed", 1, "seed of the made-up keys")
)

const (
	notAFormat = "known by its place, not by a vendor's format"
	notSecret  = "an id or a public key"
)

// exemptRules are the rules of gitleaks that Find leaves alone, with the reason.
var exemptRules = map[string]string{
	"curl-auth-header":       notAFormat,
	"curl-auth-user":         notAFormat,
	"freemius-secret-key":    notAFormat,
	"generic-api-key":        notAFormat,
	"hashicorp-tf-password":  notAFormat,
	"kubernetes-secret-yaml": notAFormat,
	"nuget-config-password":  notAFormat,
	"pkcs12-file":            notAFormat,
	"sidekiq-sensitive-url":  notAFormat,

	"adobe-client-id":             notSecret,
	"asana-client-id":             notSecret,
	"bitbucket-client-id":         notSecret,
	"discord-client-id":           notSecret,
	"flutterwave-public-key":      notSecret,
	"linkedin-client-id":          notSecret,
	"lob-pub-api-key":             notSecret,
	"looker-client-id":            notSecret,
	"mailgun-pub-key":             notSecret,
	"mapbox-api-token":            notSecret, // pk., made for web pages
	"messagebird-client-id":       notSecret,
	"new-relic-browser-api-token": notSecret,
	"plaid-client-id":             notSecret,
	"sendbird-access-id":          notSecret,
	"sumologic-access-id":         notSecret,
	"twilio-api-key":              notSecret, // the SID of a key, whose secret is another value
}

// labelledOnly are the rules with a form that is too common to hide unless its label names the vendor.
var labelledOnly = map[string]string{
	"facebook-access-token":    "a number and a word",
	"sourcegraph-access-token": "a commit's hash",
	"square-access-token":      "EAAA is common in base64",
	"vault-service-token":      "s.name is common in code",
}

// realKeys makes the keys for the rules whose expression also takes much that cannot be a key.
var realKeys = map[string]string{
	"aws-amazon-bedrock-api-key-short-lived": `bedrock-api-key-` + `YmVkcm9jay5hbWF6b25hd3MuY29t[A-Za-z0-9+/]{200,900}`,

	"sentry-org-token": `sntrys_eyJpYXQiO[A-Za-z0-9+/]{40,80}InJlZ2lvbl91cmwi[A-Za-z0-9+/]{40,80}={0,2}_[A-Za-z0-9+/]{43}`,
	"jwt":              `eyJ[A-Za-z0-9]{17,80}\.eyJ[\w-]{17,600}\.[\w-]{43,342}`,
	"jwt-base64":       `ZXlKaGJHY2lPaU[A-Za-z0-9]{120,600}`,
	"private-key":      `-----BEGIN (RSA |EC |OPENSSH |)PRIVATE KEY-----\n([A-Za-z0-9+/]{64}\n){2,15}-----END PRIVATE KEY-----`,
}

// publicParts matches what gitleaks reports with a secret, and Find leaves to be read:
// a webhook's address, a cookie's name, the BEGIN and END lines, and a closing quote or line break.
var publicParts = regexp.MustCompile(`^.*(hooks.slack.com/\w+/|/webhookb2/|_gitlab_session=)|-----[A-Z ]+-----|[^\w+/=-]$`)

type gitleaksRule struct {
	ID          string
	Regex       string
	SecretGroup int
	Keywords    []string
}

type finding struct {
	RuleID string
	File   string
	Secret string
}

// sample is a file with one made-up key.
type sample struct{ rule, text string }

func TestGitleaksFindsNothingMore(t *testing.T) {
	gitleaks := os.Getenv("GITLEAKS")
	if gitleaks == "" {
		t.Fatal("GITLEAKS is not set: run make test-keys")
	}
	rules := readRules(t, gitleaks)
	random := rand.New(rand.NewPCG(*keySeed, 0))
	dir := t.TempDir()
	samples := map[string]sample{}
	for _, rule := range rules {
		if exemptRules[rule.ID] != "" {
			continue
		}
		for i, text := range rule.samples(t, random) {
			name := fmt.Sprintf("%s-%d.txt", rule.ID, i)
			samples[name] = sample{rule.ID, text}
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}

	reported := map[string]int{}
	total := 0
	for _, found := range runGitleaks(t, gitleaks, dir) {
		sample := samples[filepath.Base(found.File)]
		if found.RuleID != sample.rule {
			continue
		}
		reported[sample.rule]++
		total++
		if !covers(sample.text, publicParts.ReplaceAllString(found.Secret, "")) {
			t.Errorf("%s: found %v in %q", sample.rule, Find(sample.text), sample.text)
		}
	}
	for _, rule := range rules {
		if exemptRules[rule.ID] == "" && reported[rule.ID] == 0 {
			t.Errorf("%s: gitleaks reported none of its keys, so nothing was tested", rule.ID)
		}
	}
	if len(reported)+len(exemptRules) != len(rules) {
		t.Errorf("%d rules tested and %d exempt, but gitleaks has %d", len(reported), len(exemptRules), len(rules))
	}
	t.Logf("%d secrets of %d rules", total, len(reported))
}

func covers(text, secret string) bool {
	return slices.ContainsFunc(Find(text), func(m Match) bool { return strings.Contains(text[m.From:m.To], secret) })
}

// readRules reads the default rules from the source that the executable was built from.
func readRules(t *testing.T, gitleaks string) []gitleaksRule {
	info, err := buildinfo.ReadFile(gitleaks)
	if err != nil {
		t.Fatal(err)
	}
	download := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", info.Main.Path+"@"+info.Main.Version)
	download.Dir = t.TempDir() // outside our module, whose go.sum must not change
	var module struct{ Dir string }
	decodeOutput(t, download, &module)
	var config struct{ Rules []gitleaksRule }
	if _, err := toml.DecodeFile(filepath.Join(module.Dir, "config", "gitleaks.toml"), &config); err != nil {
		t.Fatal(err)
	}
	return config.Rules
}

func runGitleaks(t *testing.T, gitleaks, dir string) []finding {
	scan := exec.CommandContext(t.Context(), gitleaks, "dir", dir, "--no-banner", "--exit-code=0", "--max-decode-depth=0",
		"--report-format=json", "--report-path=-")
	scan.Env = []string{"HOME=" + t.TempDir()}
	var findings []finding
	decodeOutput(t, scan, &findings)
	return findings
}

func decodeOutput(t *testing.T, command *exec.Cmd, result any) {
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, output, &stderr)
	}
	if err := json.Unmarshal(output, result); err != nil {
		t.Fatalf("%s: %v", command, err)
	}
}

// samples puts made-up keys of the rule into texts, with a label and without.
func (r gitleaksRule) samples(t *testing.T, random *rand.Rand) []string {
	forms := []string{
		`%[1]s_token = "%[3]s"`, `export %[2]s_API_KEY=%[3]s`, `  "%[1]sSecret": "%[3]s",`, `%[1]s-key: %[3]s`,
		"%[1]sToken := `%[3]s`", `'%[1]s_secret' => '%[3]s'`, `setProperty("%[2]s_TOKEN", "%[3]s")`, `%[2]s_TOKEN ?= %[3]s`,
	}
	// A rule that asks for a label starts by skipping to it.
	needsLabel := strings.Contains(r.Regex, "{0,50}?")
	var texts []string
	for i := range *keysPerRule {
		key := r.key(t, random, needsLabel)
		// A keyword is either the vendor's name or a piece of the key.
		vendor := r.Keywords[random.IntN(len(r.Keywords))]
		if !needsLabel || i%2 == 0 && strings.Contains(strings.ToLower(key), vendor) {
			vendor = r.ID[:strings.LastIndexByte(r.ID, '-')+1] + "ci"
		}
		texts = append(texts, fmt.Sprintf(forms[i%len(forms)]+"\n", vendor, strings.ToUpper(vendor), key))
		if !needsLabel && labelledOnly[r.ID] == "" {
			texts = append(texts, "the server answered "+key+" and hung up\n")
		}
	}
	return texts
}

// key makes up a string from the rule's expression, without the label and the punctuation around it.
func (r gitleaksRule) key(t *testing.T, random *rand.Rand, needsLabel bool) string {
	expression := r.Regex
	if realKeys[r.ID] != "" {
		expression = realKeys[r.ID]
	}
	// Where a rule ignores case, the random parts of a key may be in either, but a vendor writes its marker in one.
	asWritten := strings.NewReplacer("(?i)", "", "(?i:", "(?:").Replace(expression)
	tree, err := syntax.Parse(asWritten, syntax.Perl)
	if err != nil {
		t.Fatalf("%s: %v", r.ID, err)
	}
	maker := keyMaker{random: random, mixCase: asWritten != expression && random.IntN(2) == 0, groups: map[int]string{}}
	whole := maker.make(tree)
	key := maker.groups[max(r.SecretGroup, 1)]
	if key == "" && needsLabel {
		key = maker.groups[2]
	}
	if key == "" || !needsLabel && len(key) < len(whole)-2 {
		key = whole
	}
	// In base64, = only pads the end.
	if strings.HasPrefix(key, "=") {
		return r.key(t, random, needsLabel)
	}
	return key
}

type keyMaker struct {
	random  *rand.Rand
	mixCase bool
	groups  map[int]string
}

func (k *keyMaker) make(tree *syntax.Regexp) string {
	const fewest, most = 12, 40 // repeats, where a rule sets no bound
	switch tree.Op {
	case syntax.OpLiteral:
		return string(tree.Rune)
	case syntax.OpAnyCharNotNL: // a dot that the rule did not escape
		return "."
	case syntax.OpCharClass:
		return k.character(tree.Rune)
	case syntax.OpCapture:
		k.groups[tree.Cap] = k.make(tree.Sub[0])
		return k.groups[tree.Cap]
	case syntax.OpAlternate:
		return k.make(tree.Sub[k.random.IntN(len(tree.Sub))])
	case syntax.OpConcat:
		var whole strings.Builder
		for _, part := range tree.Sub {
			whole.WriteString(k.make(part))
		}
		return whole.String()
	case syntax.OpQuest:
		return k.repeat(tree.Sub[0], 0, 1)
	case syntax.OpStar, syntax.OpPlus:
		return k.repeat(tree.Sub[0], fewest, most)
	case syntax.OpRepeat:
		if tree.Max < 0 {
			return k.repeat(tree.Sub[0], tree.Min, tree.Min+most)
		}
		return k.repeat(tree.Sub[0], tree.Min, tree.Max)
	default:
		return ""
	}
}

func (k *keyMaker) repeat(tree *syntax.Regexp, fewest, most int) string {
	var whole strings.Builder
	for range fewest + k.random.IntN(most-fewest+1) {
		whole.WriteString(k.make(tree))
	}
	return whole.String()
}

// character picks from ranges, which holds pairs of a first and a last character.
func (k *keyMaker) character(ranges []rune) string {
	var choices []rune
	for pair := range slices.Chunk(ranges, 2) {
		for c := pair[0]; c <= min(pair[1], '~'); c++ {
			choices = append(choices, c)
		}
	}
	choice := string(choices[k.random.IntN(len(choices))])
	if k.mixCase && k.random.IntN(2) == 0 {
		return strings.ToUpper(choice)
	}
	return choice
}
