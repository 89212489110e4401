package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/version"
	"enforce/policy"
)

// otherBuild returns a warning if some installed hook is not from this executable's build, or "".
// Two builds of a changed tree have one version, so the hooks that lie beside this executable are compared too.
func otherBuild(user policy.UserFolders) string {
	beside, _ := planPrograms(user) // without them there are only the versions to go by
	var others []string
	for _, hook := range installer.Claude().Hooks {
		program := installer.Executable(user.Bin, hook.Program())
		if stamp := version.Stamp(program); disk.Exists(disk.OS{}, program) && (version.FromStamp(stamp) != version.Current() || beside.Differs(hook.Program())) {
			others = append(others, cmp.Or(stamp, version.Unknown))
		}
	}
	if others == nil {
		return ""
	}
	slices.Sort(others)
	return fmt.Sprintf("hooks in %s are from another build (%s) than this enforce (%s); run `enforce install` from the build that you want",
		user.Short(user.Bin), strings.Join(slices.Compact(others), ", "), version.Current())
}
