package shell

import (
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (a *analysis) parse(source string) *syntax.File {
	if !a.spend(len(source) / 64) {
		return nil
	}
	r := &depthLimitReader{rest: source}
	file, err := syntax.NewParser().Parse(r, "")
	if r.tooDeep {
		a.fail("nested too deeply")
	}
	if err != nil {
		return nil
	}
	return file
}

// depthLimitReader ends the input once the parser, which is recursive and has no
// limit of its own, has gone too deep. It asks for a kilobyte at a time.
type depthLimitReader struct {
	rest    string
	begun   bool
	tooDeep bool
}

func (r *depthLimitReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if r.begun && r.rest != "" && runtime.Callers(maxFrames, frame[:]) > 0 {
		r.tooDeep = true
		return 0, ErrLimit
	}
	n, err := strings.NewReader(r.rest).Read(p)
	r.rest = r.rest[n:]
	r.begun = true
	return n, err
}
