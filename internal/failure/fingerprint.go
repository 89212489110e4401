package failure

import (
	"bytes"
	"strings"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/text"
)

// Fingerprint hashes output so that two runs of one failure agree. It ignores
// colour, spacing, timings, timestamps, process ids, addresses, temporary paths
// and the order of lines. Any other number counts: "got 1" is not "got 2".
func Fingerprint(output string) uint64 {
	var sum uint64
	buf := make([]byte, 0, 256)
	for line := range strings.Lines(text.Plain(output)) {
		line = strings.TrimRight(line, " \t\r\n")
		// Tests that pass are no part of the error, and jest times only those that happen to be slow.
		line = line[strings.LastIndexByte(line, '\r')+1:]
		if passed(trimLeft(line)) {
			continue
		}
		buf = bytes.TrimSuffix(appendStable(buf[:0], line), []byte("(#)"))
		if len(buf) > 0 {
			sum += xxhash.Sum64(buf)
		}
	}
	return sum
}

// appendStable appends the line without spaces, and with "#" for each part that varies between runs.
func appendStable(buf []byte, line string) []byte {
	for i := 0; i < len(line); {
		c := line[i]
		padsBanner := c == '=' && len(buf) > 0 && buf[len(buf)-1] == '=' // to fit the terminal
		if c == ' ' || c == '\t' || padsBanner {
			i++
			continue
		}
		n, varies := 1, false
		switch {
		case c == '/' || c == '\\':
			if temp := tempPathLen(line[i:]); temp > 0 {
				n, varies = temp, true
			}
		case text.IsAlphanumeric(c):
			n, varies = scanToken(line[:i], line[i:])
		}
		if !varies {
			buf = append(buf, line[i:i+n]...)
		} else if len(buf) == 0 || buf[len(buf)-1] != '#' {
			buf = append(buf, '#')
		}
		i += n
	}
	return buf
}

// scanToken returns the length of the word or number that starts s, and whether it varies between runs.
func scanToken(before, s string) (n int, varies bool) {
	digits := 0
	for ; n < len(s) && text.IsAlphanumeric(s[n]); n++ {
		if text.IsDigit(s[n]) {
			digits++
		}
	}
	switch {
	case digits == 0:
		return n, false
	case n == 8 && startsWithUUID(s):
		return uuidLength, true
	case n >= 8 && strings.HasPrefix(s, "0x"):
		return n, true
	case !text.IsDigit(s[0]):
		return n, false
	}
	if clock := clockLen(before, s); clock > 0 {
		return clock, true
	}
	number := decimalLen(s)
	if unit := unitLen(s[number:]); unit > 0 {
		return number + unit, true
	}
	if number < n {
		return n, false
	}
	return number, isUnixTime(s[:n]) || labelledAsVarying(before, s[number:])
}

const uuidLength = 36

func startsWithUUID(s string) bool {
	return len(s) >= uuidLength && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-'
}

// decimalLen returns the length of the digits that start s, with any dots between them.
func decimalLen(s string) (n int) {
	for n < len(s) {
		isInnerDot := s[n] == '.' && n+1 < len(s) && text.IsDigit(s[n+1])
		if !text.IsDigit(s[n]) && !isInnerDot {
			break
		}
		n++
	}
	return n
}

// isUnixTime reports digits that could be a time of these years in seconds, or in thousandths, millionths or billionths of one.
func isUnixTime(digits string) bool {
	switch len(digits) {
	case 10, 13, 16, 19:
		return "16" <= digits[:2] && digits[:2] <= "20"
	}
	return false
}

func startsWithDate(s string) bool {
	hasSeparators := len(s) >= 10 && (s[4] == '-' || s[4] == '/') && s[7] == s[4]
	return hasSeparators && match("#", s[:4]) && match("#", s[5:7]) && match("#", s[8:10])
}

// startsWithTimeOfDay reports "9:30:00", "14:30:07" or "30:07.5".
func startsWithTimeOfDay(s string) bool {
	if len(s) < 7 {
		return false
	}
	hasHours := match("#:#:#*", s[:7]) && (s[1] == ':' || s[2] == ':')
	return hasHours || s[2] == ':' && s[5] == '.'
}

// clockLen returns the length of the date or time of day that starts s, or 0.
func clockLen(before, s string) int {
	// Not the line and column in "cart.ts:12:34".
	isClock := startsWithTimeOfDay(s) && !strings.HasSuffix(before, ":")
	if !isClock && !startsWithDate(s) {
		return 0
	}
	n := 0
	for n < len(s) && (text.IsDigit(s[n]) || strings.IndexByte("-/:.,_TZ+", s[n]) >= 0) {
		n++
	}
	return n
}

// unitLen returns the length of the unit of time or speed that starts s, or 0.
func unitLen(s string) int {
	start := len(s) - len(strings.TrimPrefix(s, " "))
	end := start
	for end < len(s) && (text.IsLetter(s[end]) || s[end] == '/' || s[end] >= 0x80) {
		end++
	}
	if unit := s[start:end]; strings.HasSuffix(unit, "/s") ||
		text.Listed("ns us µs μs ms s m h sec secs second seconds min mins minute minutes millis milliseconds", unit) {
		return end
	}
	return 0
}

// labelledAsVarying reports whether the text around a number shows it to be a process id, a seed or a timing.
func labelledAsVarying(before, after string) bool {
	switch {
	case strings.HasSuffix(before, "==") && strings.HasPrefix(after, "=="), // sanitizers
		strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]:") && !strings.HasSuffix(before, "make["), // syslog
		text.HasAnyPrefix(after, " Segmentation", " Killed", " Abort", " Bus error", " Terminated"),             // bash
		strings.HasPrefix(before, "#") && match(`\## `, before),                                                 // docker build's clock
		strings.HasSuffix(before, "/shield/"),                                                                   // our own saved output
		strings.HasSuffix(before, "' (") && strings.HasPrefix(after, ") panicked"):                              // a Rust thread
		return true
	}
	label := strings.TrimRight(before, ` :=#"'(`)
	start := len(label)
	for start > 0 && (text.IsAlphanumeric(label[start-1]) || label[start-1] == '_') {
		start--
	}
	const labels = "pid ppid pgid tid process thread goroutine node seed elapsed took time duration duration_ms timestamp"
	label = label[start:]
	return len("pid") <= len(label) && len(label) <= len("duration_ms") && text.Listed(labels, strings.ToLower(label))
}

// tempPathLen returns how much of s is a temporary path, or 0. A plain file
// name at its end is left out, in case the project itself lives there.
func tempPathLen(s string) int {
	if len(s) < 6 || !text.HasAnyPrefix(s[1:], "tmp/", "var/folders/", `Temp\`, "Temp/") {
		return 0
	}
	end := strings.IndexAny(s, " \t:'\"`),]")
	if end < 0 {
		end = len(s)
	}
	name := strings.LastIndexAny(s[:end], `/\`)
	file := s[name+1 : end]
	isPlainName := strings.Contains(file, ".") && !strings.HasPrefix(file, "tmp") && !strings.ContainsAny(file, "0123456789")
	if name > len("/Temp") && isPlainName {
		return name
	}
	return end
}
