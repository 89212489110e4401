package firewall

import (
	"path"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
)

// ShowsPrivate returns a private file that the call is aimed at and would show, or "".
func ShowsPrivate(e *event.Event, env *event.Env) string {
	for _, look := range outputParts(e, env) {
		if strings.ContainsAny(path.Base(look.Path), "*?") { // no folder was there to expand it in
			look.Path = disk.Abs(disk.Parent(look.Path), exampleName(look.Path))
		}
		if f, _ := judge(look, e, env); f.Class == Private && f.Denied {
			return f.Look.Path
		}
	}
	return ""
}
