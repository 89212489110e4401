package keyformat

import (
	"encoding/base64"
	"strings"

	"enforce/internal/text"
)

// placeholderWords are what people write into a key to show that it is none.
const placeholderWords = "example EXAMPLE Example your YOUR Your placeholder PLACEHOLDER dummy DUMMY Dummy fake FAKE Fake " +
	"sample SAMPLE Sample redacted REDACTED changeme CHANGEME replace REPLACE invalid mock MOCK testing " +
	"secret SECRET Secret token TOKEN Token signature xxxxxx XXXXXX 1234567890 0123456789 abcdefgh ABCDEFGH"

// documentedPieces holds a piece of each key that a vendor prints in its manual: Stripe's, then GitHub's, Google's and Telegram's.
const documentedPieces = "4eC39HqLyjWD BQokikJOvBiI 26PHem9AhJZv tR3PYbcVNZZ7 Gx4mWEgHtCMr CGGvfNiIPwLX " +
	"16C7e42F292c 1B4a2e778383 " +
	"DaGmWKa4JsXZ DOCAbC123dEf " +
	"dqTcvCH1vGWJ"

// isLookalike reports whether something in the shape of a key was typed by a person or published by the vendor.
func isLookalike(key string) bool {
	if readsAsWords(key) || isPredictable(key) {
		return true
	}
	// The longer a real key is, the likelier it holds a short word by chance, so only its ends are searched.
	const ends = 64
	head, tail := key[:min(len(key), ends)], key[max(len(key)-ends, 0):]
	for piece := range strings.SplitSeq(placeholderWords+" "+documentedPieces, " ") {
		if strings.Contains(head, piece) || strings.Contains(tail, piece) {
			return true
		}
	}
	return false
}

// isPredictable reports whether most of s repeats or counts up, as 0000, abc123 and a1b2c3 do.
func isPredictable(s string) bool {
	predictable := 0
	for i := 1; i < len(s); i++ {
		step := (s[i] | 0x20) - (s[i-1] | 0x20)
		if step <= 1 || i > 1 && s[i] == s[i-2]+1 {
			predictable++
		}
	}
	return predictable*5 >= len(s)*3
}

// followers lists, for each letter from a to z, the letters that often follow it in English words and in code.
var followers = [26]string{
	"bcdgiklmnprstuvy", "aeiloruy", "acehiklortu", "adeiorsu", "acdefglmnpqrstvwxy", "aefiloru", "aehinoru", "aeiot", "abcdefglmnoprstvz",
	"eos", "ei", "adeilostuy", "abeimopu", "acdefgiknostuv", "bcdfgiklmnoprstuvw", "aeiloprstu", "u", "acdegimnorstuvy",
	"acehiopstuy", "aehiorstuy", "abceilmnprst", "aei", "aehior", "pt", "nps", "e",
}

// readsAsWords reports whether s is words or a name in code. Most of their pairs of
// neighbours are common ones, against a quarter at most in a random key.
func readsAsWords(s string) bool {
	pairs, common := 0, 0
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		risesInCase := text.IsLower(a) && text.IsUpper(b)
		startsCamelWord := risesInCase && i+1 < len(s) && text.IsLower(s[i+1])
		if !text.IsAlphanumeric(a) || !text.IsAlphanumeric(b) || startsCamelWord {
			continue
		}
		pairs++
		if text.IsLetter(a) && text.IsLetter(b) && !risesInCase && strings.IndexByte(followers[a|0x20-'a'], b|0x20) >= 0 {
			common++
		}
	}
	// A short key has many common pairs by chance more often than a long one, so a fixed lead is required.
	const lead = 8
	return common >= pairs-common+lead
}

// isPublicJWT reports whether key is a JWT whose claims show it to be a sample, or meant for browsers.
func isPublicJWT(key string) bool {
	_, rest, _ := strings.Cut(key, ".")
	payload, signature, _ := strings.Cut(rest, ".")
	if !strings.HasPrefix(key, "eyJ") {
		return false
	}
	// What was decoded before an error serves as well.
	claims, _ := base64.RawURLEncoding.DecodeString(payload)
	return readsAsWords(signature) || text.ContainsAny(strings.ReplaceAll(string(claims), " ", ""),
		`"sub":"1234567890"`, `"name":"JohnDoe"`, // jwt.io
		`example.com/is_root`, // RFC 7519
		`{"some":"payload"}`,  // PyJWT
		`"iss":"supabase-demo"`, `"role":"anon"`)
}
