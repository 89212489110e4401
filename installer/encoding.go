package installer

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/BurntSushi/toml"
)

const bom = "\ufeff"

// ErrNotUTF8 is the fault of a client's file in an encoding that the client cannot read.
var ErrNotUTF8 = errors.New("it is saved as UTF-16, or is not text; save it as UTF-8")

func wantUTF8(data []byte) error {
	if bytes.IndexByte(data, 0) >= 0 {
		return ErrNotUTF8
	}
	return nil
}

// lineEnd returns the one to use for lines that are added to a text.
func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func readTOML(file string, into any) error {
	data, err := readIfThere(file)
	if err != nil {
		return err
	}
	return cmp.Or(wantUTF8(data), toml.Unmarshal(data, into))
}
