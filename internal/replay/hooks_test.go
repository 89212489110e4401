package replay_test

import (
	"os"
	"path"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"enforce/hooks/agent"
	"enforce/internal/replay"
)

func TestTheChecksAreThoseOfTheHooks(t *testing.T) {
	for _, hook := range (agent.Claude{}).Hooks() {
		var names []string
		for _, check := range replay.Checks(hook.Kind) {
			names = append(names, path.Base(runtime.FuncForPC(reflect.ValueOf(check).Pointer()).Name()))
		}
		main, err := os.ReadFile("../../cmd/" + hook.Program() + "/main.go")
		_, call, _ := strings.Cut(string(main), "hooks.Main(")
		if _, listed, _ := strings.Cut(call, ", "); err != nil || !strings.HasPrefix(listed, strings.Join(names, ", ")+")") {
			t.Errorf("%s does not run %v: %v", hook.Program(), names, err)
		}
	}
}
