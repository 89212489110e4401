package secret

import (
	"strings"
	"sync"

	"enforce/internal/text"
)

// clues lists three bytes, in any case, from each word that can be a label. Long text is
// examined word by word only around a clue. A test checks that this loses nothing.
const clues = "ass|cre|key|oke|oki|rer|sig|uth|dsn|pwd|_pw|-pw| -u|--u|mys|adb|gin|-cl| by|env|fig|ssm|aul|ria|ric"

// minSkimmed is the length from which the table of clues pays for itself.
const minSkimmed = 2 << 10

var skimming struct {
	sync.Once
	text.TrigramFilter
}

// nextClue returns the span of s, from at on, that has to be examined next.
func nextClue(s string, at int) (from, to int) {
	skimming.Do(func() {
		for clue := range strings.SplitSeq(clues, "|") {
			skimming.Add(clue)
		}
	})
	i := skimming.Next(s, max(at-2, 0))
	if i < 0 {
		return len(s), len(s)
	}
	from = max(i, at)
	for from > at && inName(s[from-1]) {
		from--
	}
	return from, i + 3
}

// labelled finds the values that a flag, a tag, a sentence or a secret store's command presents as secrets.
func labelled(s string) []Match { return findLabelled(s, len(s) >= minSkimmed) }

func findLabelled(s string, skim bool) (found []Match) {
	examine, stored := 0, 0
	for i := 0; i < len(s); {
		if skim && i >= examine {
			i, examine = nextClue(s, i)
			continue
		}
		start := i
		i += span(s[i:], inName)
		if i == start {
			i++
			continue
		}
		if start >= stored {
			var literals []Match
			literals, stored = givenToStore(s, start, i)
			found = append(found, literals...)
		}
		if from, to := afterLabel(s, start, i); to > from {
			found = append(found, Match{From: i + from, To: i + to, Name: strings.TrimLeft(s[start:i], "-")})
			i += to
		}
	}
	return found
}

// afterLabel returns the span, counted from end, of the secret that the word s[start:end] introduces.
func afterLabel(s string, start, end int) (from, to int) {
	word, rest := s[start:end], s[end:]
	var before byte
	if start > 0 {
		before = s[start-1]
	}
	switch {
	case len(rest) < 2:
	case before == '<' && rest[0] == '>':
		from, to, _ = valueAt(rest, 1)
		if couldBeSecret(rest[from:to], byEnding(word)) && strings.HasPrefix(rest[to:], "</") {
			return from, to
		}
	case before == ' ' && rest[0] == ':' && strings.HasPrefix(word, "-u"): // curl -uname:password
		from, to, _ = valueAt(rest, 1)
		return from, to
	case before != ' ' && (word == "-u" || word == "BY"):
	case rest[0] == ' ' && rest[1] != '=' && rest[1] != ':' && rest[1] != ' ':
		return afterSpace(word, rest)
	}
	return 0, 0
}

// afterSpace finds a secret that follows its label after a space.
func afterSpace(word, rest string) (from, to int) {
	switch word {
	case "-u", "--user":
		from, to, _ = valueAt(rest, 1)
		user, password, _ := strings.Cut(rest[from:to], ":")
		if !all(password, text.IsDigit) && couldBeSecret(password, surely) {
			return from + len(user) + 1, to
		}
		return 0, 0
	case "mysql", "mysqldump", "mariadb":
		return flagValue(rest, " -p")
	case "sshpass", "login":
		return flagValue(rest, " -p ")
	case "redis-cli":
		return flagValue(rest, " -a ")
	case "BY": // SQL's IDENTIFIED BY
		from, to, _ = valueAt(rest, 1)
		if rest[1] == '\'' && to-from > 3 {
			return from, to
		}
		return 0, 0
	}
	l := byEnding(word)
	if l == unlikely {
		return 0, 0
	}
	if word == "--secret" { // mostly followed by the name of one
		l = maybe
	}
	if strings.HasPrefix(word, "--") {
		from, to, _ = valueAt(rest, 1)
		if strings.HasPrefix(rest[from:], "-") || !couldBeSecret(rest[from:to], l) {
			return 0, 0
		}
		return from, to
	}
	if l == maybe && !text.Listed("key token bearer", strings.ToLower(word)) && !strings.Contains(word, "_") {
		return 0, 0
	}
	return inSentence(rest, l)
}

// inSentence finds the value in "password hunter2" or "the password is hunter2".
func inSentence(rest string, l likelihood) (from, to int) {
	at := 1
	if text.HasAnyPrefix(rest, " is ", " is:") {
		at = skip(rest, len(" is"), ": \r\n")
	}
	from, to, _ = valueAt(rest, at)
	value := rest[from:to]
	isCode := strings.ContainsAny(strings.TrimRight(value, "="), "([=") ||
		strings.Contains(value, ".") && !isRandom(value) || text.HasAnyPrefix(value, "*", "uint", "int")
	mixed := isRandom(value) || some(value, text.IsDigit) && some(value, text.IsLetter)
	if len(value) < 6 || !mixed || isCode || !couldBeSecret(value, l) {
		return 0, 0
	}
	return from, to
}

// flagValue finds what follows a flag on this line.
func flagValue(rest, flag string) (from, to int) {
	line, _, _ := strings.Cut(rest[:min(len(rest), 512)], "\n")
	i := strings.Index(line, flag)
	if i < 0 {
		return 0, 0
	}
	from, to, _ = valueAt(rest, i+len(flag))
	if !couldBeSecret(rest[from:to], surely) {
		return 0, 0
	}
	return from, to
}
