package agent

import (
	"iter"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/transcript"
	"enforce/state"
)

// AdapterDefaults is embedded in an [Adapter] for what its client lacks: logs that the hooks read, and special cases in its settings.
type AdapterDefaults struct{}

// Past implements [event.Client].
func (AdapterDefaults) Past(disk.FS, *event.Event) iter.Seq[*event.Event] {
	return func(func(*event.Event) bool) {}
}

// LastRequest implements [event.Client].
func (AdapterDefaults) LastRequest(disk.FS, *event.Event) (transcript.LatestRequest, bool) {
	return transcript.LatestRequest{}, false
}

// NewRequests implements [event.Client].
func (AdapterDefaults) NewRequests(disk.FS, *event.Event, *[]state.LogPosition, func(now, before transcript.Request)) {
}

// RejectedEdits implements [event.Client].
func (AdapterDefaults) RejectedEdits(disk.FS, *event.Event, *int) []event.Event { return nil }

// Compacted implements [event.Client].
func (AdapterDefaults) Compacted(disk.FS, *event.Event, *[]state.LogPosition) bool { return false }

// ProjectDir implements [Adapter].
func (AdapterDefaults) ProjectDir(Host) string { return "" }

// SentToDefault implements [Adapter].
func (AdapterDefaults) SentToDefault(string) bool { return false }

// IsOpaqueSettings implements [Adapter].
func (AdapterDefaults) IsOpaqueSettings(string) bool { return false }

// AllowsComments implements [Adapter].
func (AdapterDefaults) AllowsComments() bool { return false }

// SwitchScore implements [Adapter].
func (AdapterDefaults) SwitchScore(gjson.Result) int { return 0 }
