package pi

import (
	"testing"

	"enforce/internal/tool"
)

func TestPiOutput(t *testing.T) {
	for shown, want := range map[string]tool.Result{
		"(no output)\n\nCommand exited with code 1":                                      {ExitCode: 1},
		"x\n\n[Showing lines 2-3 of 3. Full output: /a b]\n\nCommand exited with code 2": {Output: "x", ExitCode: 2, File: "/a b", Cut: true},
		"Command aborted": {Output: "Command aborted", Unfinished: true},
	} {
		if got := parseCommandOutput(shown, true); got != want {
			t.Errorf("%q: got %+v", shown, got)
		}
	}
}
