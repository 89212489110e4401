package secret

import (
	"cmp"
	"strings"

	"enforce/internal/text"
)

// storeCommand is the part of a command by which a program is told to keep a secret.
type storeCommand struct {
	words string
	// operand is the place of the secret among the operands that follow, counted from 1; 0 if it is never one.
	operand int
}

var stores = [...]storeCommand{
	{"secret set", 2},     // gh, az keyvault, sst
	{"secrets set", 2},    // doppler, fly, supabase, infisical
	{"secret put", 0},     // wrangler
	{"secret create", 0},  // docker, podman
	{"secrets create", 0}, // gcloud
	{"secrets versions add", 0},
	{"secrets import", 0}, // fly
	{"secret generic", 0}, // kubectl create
	{"secret docker-registry", 0},
	{"secretsmanager create-secret", 0},
	{"secretsmanager put-secret-value", 0},
	{"secretsmanager update-secret", 0},
	{"ssm put-parameter", 0},
	{"user-secrets set", 2}, // dotnet
	{"secret-tool store", 0},
	{"vault kv put", 0},
	{"vault kv patch", 0},
	{"env add", 0},             // vercel
	{"env:set", 2},             // netlify
	{"config:set", 0},          // heroku
	{"config set --secret", 2}, // pulumi
	{"variable set", 2},        // glab
	{"add-generic-password", 0},
	{"login --with-token", 0}, // gh auth
	{"--password-stdin", 0},
}

// valueFlags are those that take the secret.
const valueFlags = "--body -b --value --secret-string -w --docker-password"

// maxCommand is how far around a store's words its command is looked for.
const maxCommand = 4 << 10

// Stored returns the literals that a command line hands to a secret store.
func Stored(command string) (values []Value) {
	for start := 0; start < len(command); {
		end := start + span(command[start:], inName)
		literals, next := givenToStore(command, start, end)
		for _, m := range literals {
			if value := command[m.From:m.To]; looksSecret(value) {
				values = append(values, Value{Name: m.Name, Text: value})
			}
		}
		start = max(end+1, next)
	}
	return values
}

// givenToStore finds the literals of the command to which the word s[start:end] belongs, if a store's words begin there.
// It also returns how far it has read.
func givenToStore(s string, start, end int) (found []Match, next int) {
	if end-start < 3 || start > 0 && s[start-1] != ' ' || end < len(s) && s[end] > ' ' && s[end] != ':' && s[start] != '-' {
		return nil, 0
	}
	for _, st := range stores {
		after := start + len(st.words)
		if st.words[0] == s[start] && strings.HasPrefix(s[start:], st.words) && (after == len(s) || !inName(s[after])) {
			return st.literals(s, start, after)
		}
	}
	return nil, 0
}

func (st storeCommand) literals(s string, start, after int) (found []Match, next int) {
	name, operands, previous := "", 0, ""
	add := func(from, to int, label string) {
		value := s[from:to]
		for a := range assignments(value, func(string) bool { return false }) { // a store may be given JSON
			if strings.HasPrefix(value, "{") && looksSecret(value[a.From:a.To]) {
				found = append(found, Match{From: from + a.From, To: from + a.To, Name: a.Name})
			}
		}
		// Settings are stored along with secrets, so under a harmless name a value must look the part.
		if _, harmless := bySettingName(label); couldBeSecret(value, surely) && (looksSecret(value) || len(value) >= MinLength && !harmless) {
			found = append(found, Match{From: from, To: to, Name: cmp.Or(label, "stored-secret")})
		}
	}
	arguments, next := shellWords(s[:min(len(s), after+maxCommand)], after)
	for _, w := range arguments {
		word := s[w.From:w.To]
		left, right, isPair := strings.Cut(strings.TrimPrefix(word, "--from-literal="), "=")
		isFlagValue := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && previous != "--from-literal"
		switch {
		case previous == "<<<" || text.Listed(valueFlags, previous):
			add(w.From, w.To, name)
		case len(word) > 2 && strings.HasPrefix(word, "-b"):
			from, to, _ := valueAt(s[:w.To], w.From+len("-b"))
			add(from, to, name)
		case strings.HasPrefix(word, "<<") && !strings.HasPrefix(word, "<<<") && strings.HasPrefix(s[next:], "\n"): // a here-document
			from, to, _ := valueAt(s, skip(s, next+1, "\t "))
			add(from, to, name)
		case isPair && right != "" && (text.Listed(valueFlags, left) || all(left, inKey) && !isRandom(left)):
			from, to, _ := valueAt(s[:w.To], w.To-len(right))
			if text.Listed(valueFlags, left) {
				left = name
			}
			add(from, to, left)
		case !isFlagValue && !text.HasAnyPrefix(word, "-", "<", ">", "2>") && previous != "<":
			operands++
			if operands == 1 && all(word, inName) && !isRandom(word) {
				name = word
			} else if operands == st.operand {
				add(w.From, w.To, name)
			}
		}
		previous = word
	}
	if piped, ok := pipedLiteral(s, start); ok {
		add(piped.From, piped.To, name)
	}
	return found, next
}

func inKey(c byte) bool { return inName(c) || c == '.' }

// pipedLiteral finds the last argument of an echo or printf that is piped into the command at s[at].
func pipedLiteral(s string, at int) (Match, bool) {
	from := max(at-maxCommand, 0)
	pipe := from + strings.LastIndexByte(s[from:at], '|')
	if pipe < from || strings.ContainsAny(strings.TrimSpace(s[pipe+1:at]), ";&") {
		return Match{}, false
	}
	program := from + max(strings.LastIndex(s[from:pipe], "echo "), strings.LastIndex(s[from:pipe], "printf "))
	if program < from {
		return Match{}, false
	}
	arguments, end := shellWords(s[:pipe], program)
	if end < pipe || len(arguments) < 2 {
		return Match{}, false
	}
	last := arguments[len(arguments)-1]
	last.To = last.From + len(strings.TrimSuffix(s[last.From:last.To], `\n`))
	return last, true
}

// shellWords returns the spans of a simple command's words from s[at] on, without their outer quotes, and where it ends.
func shellWords(s string, at int) (found []Match, end int) {
	for at < len(s) {
		switch c := s[at]; {
		case c == ' ' || c == '\t':
			at++
		case strings.HasPrefix(s[at:], "\\\n"):
			at += 2
		case strings.IndexByte("\n;|&)`", c) >= 0:
			return found, at
		case c == '"' || c == '\'':
			from, to, _ := valueAt(s, at)
			found, at = append(found, Match{From: from, To: to}), to+1
		default:
			n := span(s[at:], func(c byte) bool { return strings.IndexByte(" \t\n;|&)`", c) < 0 })
			found, at = append(found, Match{From: at, To: at + n}), at+n
		}
	}
	return found, len(s)
}
