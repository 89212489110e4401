package privacy

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/privacy/secret"
	"enforce/internal/text"
)

// KnownFile lists a project's fingerprints, in its state folder. It is only ever appended to, so that
// hooks need no lock, a value stays known after it is rotated, and a crash can spoil one line at most.
//
//	value START LENGTH SUM REACH NAME
//	name NAME
//
// Each batch of lines begins with the format. A line of another kind is passed over.
const KnownFile = "fingerprints"

const (
	knownHeader  = "enforce fingerprints, format 1"
	maxKnownFile = 64 << 20
)

// load adds what the file lists, and returns its size.
func (k *knownSecrets) load(file string) (size int, err error) {
	data, err := disk.Read(disk.OS{}, file, maxKnownFile)
	if err != nil && !disk.Missing(err) {
		return 0, fmt.Errorf("read the fingerprints of secrets: %w", err)
	}
	for line := range strings.Lines(text.View(data)) {
		line, whole := strings.CutSuffix(line, "\n")
		switch kind, rest, _ := strings.Cut(line, " "); {
		case !whole:
		case kind == "name":
			k.names = append(k.names, rest)
		case kind == "value":
			if f, ok := parseFingerprint(rest); ok {
				k.values = append(k.values, f)
			}
		}
	}
	return len(data), nil
}

func parseFingerprint(line string) (fingerprint, bool) {
	var numbers [3]uint64
	for i := range numbers {
		var field string
		var err error
		field, line, _ = strings.Cut(line, " ")
		numbers[i], err = strconv.ParseUint(field, 16, 64)
		if err != nil {
			return fingerprint{}, false
		}
	}
	where, name, _ := strings.Cut(line, " ")
	valid := numbers[0] < 1<<startBits && secret.MinLength <= numbers[1] && numbers[1] < 1<<24 && name != ""
	return fingerprint{uint32(numbers[0]), int(numbers[1]), numbers[2], secretScope(where), name}, valid
}

func (f fingerprint) line() string {
	hex := func(n uint64) string { return " " + strconv.FormatUint(n, 16) }
	return "value" + hex(uint64(f.start)) + hex(uint64(f.length)) + hex(f.sum) + " " + string(f.reach) + " " + f.name + "\n"
}

// appendKnown adds lines to the file in one write, and returns how many bytes that was.
func appendKnown(file, lines string) (int, error) {
	if err := os.MkdirAll(disk.Parent(file), 0o700); err != nil {
		return 0, err
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	// The first line feed ends a line that a crash has cut short.
	n, err := f.WriteString("\n" + knownHeader + "\n" + lines)
	return n, errors.Join(err, f.Close())
}
