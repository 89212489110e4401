package setup

import (
	"fmt"
	"maps"
	"slices"

	"enforce/hooks/agent"
	"enforce/installer"
)

// MergedSettings is what all of the settings files that a client loads mean for our hooks.
type MergedSettings struct {
	// Commands has our handlers' commands by event.
	Commands map[string]string
	// DisabledBy is the setting that keeps the client from running any hook, or nil.
	DisabledBy *agent.HooksEnabledSetting
	// SkippedBy has, by event, the file that keeps the client from running our hook.
	SkippedBy map[string]string
	// Problems are the things in the files that the user should know about. That of DisabledBy is the last.
	Problems []string
}

// MergeSettings reads the settings files of the target's agent.
func MergeSettings(t installer.Target) MergedSettings {
	merged := MergedSettings{Commands: map[string]string{}, SkippedBy: map[string]string{}}
	// Another file's handler stands in for one that is skipped, unless the hook is barred wherever it stands.
	runnable, barred := map[string]bool{}, map[string]bool{}
	var lastSwitch *agent.HooksEnabledSetting
	for _, file := range t.Loaded() {
		s, err := file.ReadSettings()
		if err != nil {
			merged.Problems = append(merged.Problems, fmt.Sprintf("%v; the client runs none of this file's hooks", err))
		}
		merged.Problems = append(merged.Problems, s.Warnings...)
		if s.Switch != nil {
			lastSwitch = s.Switch
		}
		for _, event := range s.Skipped {
			merged.SkippedBy[event] = s.Name
			barred[event] = barred[event] || s.Commands[event] == ""
		}
		for event := range s.Commands {
			runnable[event] = runnable[event] || !slices.Contains(s.Skipped, event)
		}
		for _, hook := range t.Agent.Hooks {
			if command := s.Commands[hook.Name]; command != "" && merged.Commands[hook.Name] != hook.Command() {
				merged.Commands[hook.Name] = command
			}
		}
	}
	maps.DeleteFunc(merged.SkippedBy, func(event, _ string) bool { return runnable[event] && !barred[event] })
	if lastSwitch != nil && lastSwitch.Off {
		merged.DisabledBy = lastSwitch
		merged.Problems = append(merged.Problems, lastSwitch.Fault())
	}
	return merged
}
