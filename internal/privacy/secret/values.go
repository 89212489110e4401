package secret

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/text"
)

// markerWords say that a value stands in for a real one.
const markerWords = "your example sample dummy fake placeholder changeme change replace todo tbd here insert enter test testing mock " +
	"redacted insecure unused invalid wrong"

// stockWords are those of which documentation, tests and development set-ups make their passwords.
const stockWords = markerWords + " password passwd pass pwd secret secrets key token api jwt auth access refresh client session app db " +
	"user username admin root guest dev development local localhost prod production staging default demo my some the a an is it this " +
	"me in for only not real super very top long strong secure new old foo bar baz abc def xyz sk pk ci at least characters chars " +
	"with postgres postgresql mysql mariadb mongo mongodb redis minio minioadmin rabbitmq elastic string bearer"

// isReference reports a value that says where the secret is, or is a secret made unreadable.
// A generated password has dollars and brackets too, so only their whole forms count.
func isReference(value string) bool {
	return hasExpansion(value) || isBracketed(value) || text.ContainsAny(value, "***", "...", "…", "[redacted", "[enforce-") ||
		text.HasAnyPrefix(value, "op://", "ENC[", "encrypted:", "vault:", "arn:", "ref+", "@Microsoft.", "!Ref ", "!vault") ||
		text.HasAnyPrefix(value, "process.env", "os.") ||
		text.HasAnyPrefix(value, "${{", "{{", "<%", "#{", "%env(") || strings.Contains(value, "{{ ")
}

// hasExpansion reports $NAME at a value's start, or ${NAME}, $(command) or %(name)s in it.
func hasExpansion(value string) bool {
	for i := 0; i+1 < len(value); i++ {
		if value[i] != '$' && value[i] != '%' {
			continue
		}
		rest := value[i+1:]
		bracketed := rest[0] == '{' || rest[0] == '('
		if bracketed {
			rest = rest[1:]
		}
		name := rest[:span(rest, inIdentifier)]
		after := rest[len(name):]
		isVariable := len(name) > 1 && !text.IsDigit(name[0]) && (!some(name, text.IsLower) || !some(name, text.IsDigit))
		switch {
		case !isVariable:
		case bracketed && (after == "" && i == 0 || text.HasAnyPrefix(after, "}", ")", " ", ":", ".")):
			return true
		case !bracketed && i == 0 && value[0] == '$' && (after == "" || text.HasAnyPrefix(after, "/", ".", ":", "-", "[", "\\")):
			return true
		}
	}
	return false
}

// isBracketed reports a blank to be filled in, such as <your key> or %TOKEN%, or a list.
func isBracketed(value string) bool {
	if len(value) < 2 || !text.Listed("<> [] {} %% __", value[:1]+value[len(value)-1:]) {
		return false
	}
	inner := value[1 : len(value)-1]
	return !some(inner, text.IsDigit) && isPlain(inner) || !some(inner, text.IsLower) || strings.ContainsAny(inner, ` "`)
}

// isPlaceholder reports a value that was made up to show where a secret goes, or that anyone would guess.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	if text.ContainsAny(lower, "xxxx", "000000", "123456", "abcdef", "example", "changeme", "ecretf0rt3st") && !hasRandomRest(lower, value) {
		return true
	}
	parts := words(value)
	stock, marked := 0, false
	for _, word := range parts {
		marked = marked || text.Listed(markerWords, word)
		if isStock(word) {
			stock++
		}
	}
	switch {
	case len(parts) == 0 || !hasOnlyStockNumbers(value):
		return false
	case stock == len(parts):
		return true
	}
	// A number is a sign that someone chose the value, so it takes more stock words to outweigh one.
	mostlyStock := 2*stock > len(parts) || 2*stock == len(parts) && !some(value, text.IsDigit)
	return marked && (mostlyStock || parts[0] == "your") && !isRandom(value)
}

// hasRandomRest reports a long key in which a telltale run such as 123456 is only chance.
func hasRandomRest(lower, value string) bool {
	return len(value) >= 64 && isRandom(value) && !text.ContainsAny(lower, "example", "xxxxxxxx", "123456789", "0000000000")
}

// isStock reports one of the stock words, or several of them joined, as in "mysecretpassword".
func isStock(word string) bool {
	if len(word) > 40 {
		return false
	}
	var ends [41]bool // where a run of stock words ends
	ends[0] = true
	for from := range len(word) {
		for to := from + 1; ends[from] && to <= len(word); to++ {
			ends[to] = ends[to] || text.Listed(stockWords, word[from:to])
		}
	}
	return ends[len(word)]
}

func hasOnlyStockNumbers(value string) bool {
	digitsInOrder := "01234567890"
	for number := range strings.FieldsFuncSeq(value, func(r rune) bool { return r < '0' || r > '9' }) {
		if len(strings.TrimLeft(number, "0")) > 2 && !strings.Contains(digitsInOrder, number) {
			return false
		}
	}
	return true
}

// isRandom reports whether a value has a long run of letters and digits, and most of its letters form no word.
func isRandom(value string) bool {
	longest, letters, inWords := 0, 0, 0
	for i := 0; i < len(value); i++ {
		run := value[i : i+span(value[i:], text.IsAlphanumeric)]
		total, wordy := countLetters(run)
		longest, letters, inWords = max(longest, len(run)), letters+total, inWords+wordy
		i += len(run)
	}
	return longest >= MinLength && letters >= 3 && inWords*10 < letters*6
}

// countLetters returns how many a run of letters and digits has, and how many of them are in words.
func countLetters(run string) (letters, inWords int) {
	inWord := text.IsLower
	if !some(run, text.IsLower) {
		inWord = text.IsUpper
	}
	for i := 0; i < len(run); {
		n := span(run[i:], inWord)
		if isPronounceable(run[i : i+n]) {
			inWords += n
			if i > 0 && text.IsUpper(run[i-1]) {
				inWords++
			}
		}
		if !text.IsDigit(run[i]) {
			letters += max(n, 1)
		}
		i += max(n, 1)
	}
	return letters, inWords
}

// isPronounceable reports three letters or more, with a vowel in any six of them.
func isPronounceable(letters string) bool {
	consonants := 0
	for i := range len(letters) {
		consonants++
		if strings.IndexByte("aeiouy", letters[i]|0x20) >= 0 {
			consonants = 0
		}
		if consonants == 6 {
			return false
		}
	}
	return len(letters) >= 3 && consonants < len(letters)
}

func isPath(value string) bool {
	const extensions = ".json .pem .key .crt .pub .p8 .p12 .pfx .jks .txt .yml .yaml .toml .sock .env"
	rooted := text.HasAnyPrefix(value, "/", "./", "../", "~/") || len(value) > 2 && value[1:3] == `:\`
	isBase64 := isRandom(value) && !strings.ContainsAny(value, ".-_")
	isOneOddName := strings.LastIndexByte(value, '/') == 0 && isMixedCase(value) && some(value, text.IsDigit)
	return rooted && !isBase64 && !isOneOddName && !hasSymbol(value) || text.Listed(extensions, path.Ext(value))
}

// hasSymbol reports a character that passwords have, and names and paths do not.
func hasSymbol(value string) bool { return strings.ContainsAny(value, "!#$%&*+?@^") }

func isMixedCase(s string) bool { return some(s, text.IsLower) && some(s, text.IsUpper) }

// mentionsSecret reports words about a secret, which are not one: hashedPassword, "Password is required".
func mentionsSecret(value string) bool {
	isAboutSecret := func(word string) bool { return text.Listed("password passphrase secret token key credentials", word) }
	return slices.ContainsFunc(words(value), isAboutSecret) &&
		!hasSymbol(value) && hasOnlyStockNumbers(value) && !Value{Text: value}.IsRandom()
}

func isKeyword(value string) bool {
	return text.Listed("true false yes no on off null nil none undefined string str bool int any required optional", strings.ToLower(value))
}

// isPlain reports a value that is only words, or only a number.
func isPlain(value string) bool {
	return all(value, text.IsDigit) || !some(value, text.IsDigit) && !isRandom(value) && !hasSymbol(strings.TrimRight(value, "!?"))
}

// looksSecret reports a value that nobody would have written but as a secret.
func looksSecret(value string) bool {
	return len(value) >= MinLength && !isPlain(value) && !strings.Contains(value, " ") && !strings.Contains(value, "://") &&
		!isReference(value) && !isPath(value) && !isPlaceholder(value)
}

// couldBeSecret rules out references, mere words for a secret, and values too plain for a name of that likelihood.
func couldBeSecret(value string, l likelihood) bool {
	switch {
	case l == unlikely || len(value) < 3 || isKeyword(value) || isReference(value) || text.HasAnyPrefix(value, "{", "[", "<"):
		return false
	case !some(value, text.IsDigit) && isPlaceholder(value) && !strings.Contains(value, "abc"),
		!some(value, text.IsDigit) && mentionsSecret(value):
		return false
	}
	return l == surely || len(value) >= 12 && !isPlain(value) && !isPath(value) && !strings.ContainsAny(value, "{: ")
}
