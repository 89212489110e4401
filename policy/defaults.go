package policy

import _ "embed" // the default rules

var (
	//go:embed defaults/header.ignore
	noiseHeader string
	//go:embed defaults/folders.ignore
	noiseFolders string
	//go:embed defaults/noise.ignore
	noiseRules string
	//go:embed defaults/private.ignore
	privateRules string
)

// DefaultNoise returns the noise rules for a new project.
func DefaultNoise() string { return noiseHeader + "\n" + noiseFolders + "\n" + noiseRules }

// DefaultUserNoise returns the noise rules for all of a user's projects. It
// leaves out the [AmbiguousFolders], since nobody has asked git about those projects.
func DefaultUserNoise() string { return noiseHeader + "\n" + noiseRules }

// AmbiguousFolders returns the default rules for folder names, such as build,
// that hold output in one project and source in the next.
func AmbiguousFolders() Rules { return Rules{{Text: noiseFolders}} }

// DefaultPrivate returns the private rules for a new project or user.
func DefaultPrivate() string { return privateRules }
