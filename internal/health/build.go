package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/setup"
	"enforce/internal/version"
	"enforce/policy"
)

// checkBuild warns if some installed hook is not from this executable's build.
// Two builds of a changed tree have one version, so the hooks that lie beside this executable are compared too.
func (r *Report) checkBuild(user policy.UserFolders) {
	beside, _ := setup.PlanPrograms(user) // without them there are only the versions to go by
	var others []string
	for _, hook := range agents.Default().Hooks {
		program := installer.Executable(user.Bin, hook.Program())
		if !disk.Exists(disk.OS{}, program) {
			continue
		}
		stamp := version.Stamp(program)
		if version.FromStamp(stamp) != version.Current() || beside.Differs(hook.Program()) {
			others = append(others, cmp.Or(stamp, version.Unknown))
		}
	}
	if others == nil {
		return
	}
	slices.Sort(others)
	const warning = "hooks in %s are from another build (%s) than this enforce (%s); run `enforce install` from the build that you want"
	r.warn(OtherBuild, fmt.Sprintf(warning, user.Short(user.Bin), strings.Join(slices.Compact(others), ", "), version.Current()))
}
