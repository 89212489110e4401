package gemini

import (
	"testing"

	"enforce/internal/tool"
)

func TestGeminiOutput(t *testing.T) {
	const wrapped = "<untrusted_context>\nOutput: no\nExit Code: 2\nProcess Group PGID: 8551\n</untrusted_context>\n\n"
	for shown, want := range map[string]tool.Result{
		wrapped + "<hook_context>x</hook_context>":                           {Output: "no", ExitCode: 2},
		"Output: (empty)\nBackground PIDs: 7, 8\nProcess Group PGID: 6":      {},
		"Output: Exit Code: 3\nProcess Group PGID: 6":                        {Output: "Exit Code: 3"},
		"Output: x\nSignal: 9\nProcess Group PGID: 6":                        {Output: "x", ExitCode: 137},
		"Output too large. For full output see: /f\nOutput: x\nExit Code: 1": {Output: "x", ExitCode: 1, Cut: true},
		"Command moved to background (PID: 6).":                              {Output: "Command moved to background (PID: 6).", Unfinished: true},
	} {
		if got := parseCommandOutput(shown); got != want {
			t.Errorf("%q: got %+v", shown, got)
		}
	}
}
