package health

import "slices"

// WarningKind is what a warning is about.
type WarningKind int

// The kinds of warning.
const (
	SettingsProblem WarningKind = iota + 1
	OptionalHookMissing
	SubfoldersUncovered
	OtherBuild
	NoPolicy
	PolicyProblem
	SourceUnderNoiseRule
	ModeInactive
	UnreadableTask
	UnreadableState
)

// Warning is something that the user should mend.
type Warning struct {
	Kind WarningKind
	Text string
}

// MarshalText makes a warning a plain string in JSON.
func (w Warning) MarshalText() ([]byte, error) { return []byte(w.Text), nil }

func (r *Report) warn(kind WarningKind, text string) {
	r.Warnings = append(r.Warnings, Warning{kind, text})
}

// lastWarning returns the latest of any of these kinds, or nil.
func (r *Report) lastWarning(kinds ...WarningKind) *Warning {
	for _, w := range slices.Backward(r.Warnings) {
		if slices.Contains(kinds, w.Kind) {
			return &w
		}
	}
	return nil
}
