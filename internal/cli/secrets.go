package cli

import (
	"os"

	"enforce/internal/disk"
	"enforce/internal/privacy"
)

// secrets returns the scrubber of the project where the user is.
func (a *app) secrets() *privacy.Scrubber {
	return privacy.Open(privacy.Sources{Project: a.project(), Files: disk.OS{}, Environ: os.Environ(), ReadOnly: true})
}
