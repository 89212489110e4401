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
// leaves out the rules for [AmbiguousFolders], since nobody has asked git about those projects.
func DefaultUserNoise() string {
	return noiseHeader + "\n# Compiled JavaScript\n**/dist/**/*.js\n\n" + noiseRules
}

// AmbiguousFolders lists the folder names that hold output in one project and source in the next.
const AmbiguousFolders = "build dist out target obj coverage logs log events vendor tmp temp cache bin"

// DefaultPrivate returns the private rules for a new project or user.
func DefaultPrivate() string { return privateRules }
