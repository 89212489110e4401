package agent

import (
	"iter"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/transcript"
	"enforce/state"
)

// Defaults is embedded in an [Adapter] for what its client lacks: logs that the hooks read, and special cases in its settings.
type Defaults struct{}

// Past implements [event.Client].
func (Defaults) Past(disk.FS, *event.Event) iter.Seq[*event.Event] {
	return func(func(*event.Event) bool) {}
}

// LastRequest implements [event.Client].
func (Defaults) LastRequest(disk.FS, *event.Event) (transcript.Latest, bool) {
	return transcript.Latest{}, false
}

// NewRequests implements [event.Client].
func (Defaults) NewRequests(disk.FS, *event.Event, *[]state.LogPosition, func(now, before transcript.Request)) {
}

// RejectedEdits implements [event.Client].
func (Defaults) RejectedEdits(disk.FS, *event.Event, *int) []event.Event { return nil }

// Compacted implements [event.Client].
func (Defaults) Compacted(disk.FS, *event.Event, *[]state.LogPosition) bool { return false }

// ProjectDir implements [Adapter].
func (Defaults) ProjectDir(Host) string { return "" }

// SentToDefault implements [Adapter].
func (Defaults) SentToDefault(string) bool { return false }

// IsOpaqueSettings implements [Adapter].
func (Defaults) IsOpaqueSettings(string) bool { return false }

// AllowsComments implements [Adapter].
func (Defaults) AllowsComments() bool { return false }

// SwitchScore implements [Adapter].
func (Defaults) SwitchScore(gjson.Result) int { return 0 }
