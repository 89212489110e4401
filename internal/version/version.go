// Package version names builds. The go command stamps each executable from git,
// so no number is kept in the source and a hook does no work for it.
package version

import (
	"cmp"
	"debug/buildinfo"
	"runtime/debug"
	"strings"
)

// Unknown is the version of a build whose source did not say.
const Unknown = "devel"

// exported is filled in by `git archive`: the description by tags, if there is a tag, and the commit.
const exported = "$Format:%(describe:tags,match=v[0-9]*) %h$"

// Current returns this build's version.
func Current() string {
	info, _ := debug.ReadBuildInfo()
	return FromStamp(stamp(info))
}

// FromStamp returns the version of a build from this source, given its stamp.
func FromStamp(stamp string) string {
	return cmp.Or(stamp, described(exported), Unknown)
}

// described returns the first word that git filled in. Before 2.35 it leaves the description's placeholder as it is.
func described(exported string) string {
	for word := range strings.FieldsSeq(exported) {
		if !strings.Contains(word, "%") {
			return word
		}
	}
	return ""
}

// Stamp returns the version that the go command recorded in an executable, without running it; "" if none.
func Stamp(executable string) string {
	info, _ := buildinfo.ReadFile(executable)
	return stamp(info)
}

func stamp(info *debug.BuildInfo) string {
	if info == nil || info.Main.Version == "(devel)" {
		return ""
	}
	return info.Main.Version
}
