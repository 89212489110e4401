package exittrap

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"enforce/hooks/event"
)

// skillMark, followed by a session's id, names a folder of our state that has a file for each of the session's threads that
// is loading a skill. No hook sees the output of a skill's commands, so while it is there the trap cleans that of a success too.
const skillMark = "/loading-skill-"

// MarkSkill makes the thread's file before a skill's command runs, and removes it before the thread's next call.
func MarkSkill(e *event.Event, env *event.Env) event.Decision {
	if _, ok := trappedClient(env); !ok || strings.Contains(e.Thread.Session, "/") {
		return event.Decision{}
	}
	folder := env.Project.StateDir + skillMark + e.Thread.Session
	file := folder + "/" + strconv.FormatUint(e.Thread.Key(), 16)
	if e.InSkill {
		if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(file, nil, 0o600)); err != nil {
			env.Faults = append(env.Faults, fmt.Errorf("have a skill's output cleaned: %w", err))
		}
		return event.Decision{}
	}
	if err := os.Remove(file); err == nil {
		_ = os.Remove(folder) // it stays while another thread has a file in it
	}
	return event.Decision{}
}
