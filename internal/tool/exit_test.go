package tool

import "testing"

func TestExitOneCanBeAnAnswer(t *testing.T) {
	for command, want := range map[string]bool{
		"rg -n total src": false, "cd web && git diff --exit-code": false, "make 2>&1 | grep error": false, "[ -f x ]": false,
		"[[ -f x ]] && cat x":                false,
		"git -C web --no-pager diff --quiet": false, "(cd web && rg x)": false, "{ make; grep x log; }": false,
		"command -v jq": false, "lsof -i :3000": false,
		"git -C diff push": true, "git -C": true, "command make": true, "(grep x f; make)": true,
		"make test": true, "grep -q x f && make": true, "grep x f; make": true, "echo 'a | grep x'; false": true, "": true, "grep (": true,
	} {
		if got := Failed(command, 1); got != want {
			t.Errorf("%q: got %v", command, got)
		}
	}
	if Failed("make", 0) || !Failed("grep x missing", 2) {
		t.Error("other codes mean what they say")
	}
}
