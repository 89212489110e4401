package installer

import (
	"bytes"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/text"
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

// ReadJSON reads a client's settings. It returns nothing for a file that cannot be read, as the client would.
func ReadJSON(file string) gjson.Result {
	content, _ := disk.ReadText(disk.OS{}, file, 64<<20)
	return gjson.Parse(text.BlankComments(content))
}
