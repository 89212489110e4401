package session

import (
	"strings"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/text"
)

const (
	maxModelName = 200
	modelWords   = "anthropic openai google us eu apac global models claude opus sonnet haiku gpt codex gemini " +
		"mini nano max pro flash lite chat preview latest exp spark thinking customtools <synthetic> " +
		"fable sol terra luna astra argon carbon hydrogen neon"
)

// isUsualModel reports whether a name is made only of the vendors' words, version numbers and dates.
// Such a name holds no secret, so adding up tokens need not search every project for secrets.
func isUsualModel(name string) bool {
	numbers := 0
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-./:@[]", r) }) {
		digits := strings.Trim(part, "vom") // as in v1, 4o, o3 and 1m
		switch {
		case text.Listed(modelWords, part), isDate(part):
		case digits != "" && len(part) <= 4 && strings.Trim(digits, "0123456789") == "":
			numbers += len(digits)
		default:
			return false
		}
	}
	return numbers <= len("5120270131") && (name == "" || name[0] > '9')
}

func isDate(part string) bool {
	_, err := time.Parse("20060102", part)
	return err == nil && strings.HasPrefix(part, "20")
}

// modelName scrubs the name of a model that the session used.
func (s *Session) modelName(logged string) privacy.Text {
	if isUsualModel(logged) {
		return privacy.WithoutProject().Line(logged, maxModelName)
	}
	return s.Secrets().Line(logged, maxModelName)
}
