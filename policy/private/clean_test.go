package private_test

import (
	"testing"

	"enforce/internal/disk"
	"enforce/internal/hooktest"
	"enforce/policy/private"
)

func TestALineIsKnownBehindAMarginButNotInOtherText(t *testing.T) {
	s := hooktest.New(t)
	s.Write(".env", "# Database\nPORT=3000\n# OLD_PORT=4000\n")
	s.Write("conf/secrets.yml", "bank:\n  pin: 482193\n")
	filter := private.ForLog(s.Project(), disk.OS{}, nil)
	for line, removed := range map[string]bool{
		"PORT=3000": true, ".env:2:PORT=3000": true, "     2\tPORT=3000": true, "+PORT=3000": true, "# OLD_PORT=4000": true,
		"  pin: 482193": true, "conf/secrets.yml:2:  pin: 482193": true, "     2\t  pin: 482193": true, "+  pin: 482193": true,
		"DB_PORT=3000": false, "start it with PORT=3000": false, "Error: PORT=3000": false, "# Database": false, "## Database": false,
	} {
		if got := filter.Clean(line); got != map[bool]string{true: private.Removed, false: line}[removed] {
			t.Errorf("%q became %q", line, got)
		}
	}
}
