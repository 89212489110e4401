package privacy_test

import (
	"testing"

	"enforce/internal/privacy"
	"enforce/policy"
)

// A value that has left the project's files is known by its stored fingerprint alone, so every build must read those alike.
func TestStoredFingerprintsAreRead(t *testing.T) {
	scrubber := privacy.Remembered(&policy.Project{Worktree: policy.Worktree{Main: "/shop"}, StateDir: "testdata/format1"})
	const text = "xmade-up-4f9a-valuex marmalade marmalades north-by-north"
	if got := scrubber.Mask(text); got != "x[enforce-masked:SHOP_TOKEN]x [enforce-masked:SHOP_PASSWORD] marmalades north-by-north" {
		t.Errorf("a result is %q", got)
	}
	if got := scrubber.Scrub(text); got != "x[redacted]x [redacted] marmalades [redacted]" {
		t.Errorf("a stored text is %q", got)
	}
}
