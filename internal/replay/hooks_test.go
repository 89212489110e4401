package replay_test

import (
	"os"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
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
		// The exit trap belongs to a running shell, so it has no part in a replay.
		listed := slices.DeleteFunc(regexp.MustCompile(`[a-z]+\.[A-Z]\w+`).FindAllString(call, -1), func(name string) bool {
			return strings.HasPrefix(name, "event.") || strings.HasPrefix(name, "exittrap.") || name == "os.Getenv"
		})
		if err != nil || !slices.Equal(listed, names) {
			t.Errorf("%s does not run %v: %v", hook.Program(), names, err)
		}
	}
}
