package repair

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/agents"
	"enforce/internal/session/timeline"
	"enforce/policy"
)

const (
	loopsOn = "loops on"
	// unset stands for a limit that the user has left to its default.
	unset = -1
)

// configLimit is a threshold in the config. A lower one is stricter, and 0 is off.
type configLimit struct {
	key string
	// kilo is what the suffix k stands for, or 0 if the limit takes none.
	kilo  int
	field func(*policy.Config) *int
	// tiers has its value in each tier of the fix; 0 leaves it alone.
	tiers [2]int
	// check is the one whose decisions it governs, if what they keep out can be fetched.
	check string
}

// valueIn returns the limit that holds under a config.
func (l configLimit) valueIn(c policy.Config) int {
	if !c.Loops && strings.HasPrefix(l.key, "loop-") {
		return 0
	}
	return *l.field(&c)
}

func (l configLimit) setting(value int) string {
	if l.kilo > 0 && value%l.kilo == 0 {
		return l.key + " " + strconv.Itoa(value/l.kilo) + "k"
	}
	return l.key + " " + strconv.Itoa(value)
}

// causeFix is what is done about one cause.
type causeFix struct {
	cause timeline.Cause
	// name is the cause on a command line.
	name   string
	limits []configLimit
	// needs is what an agent's hooks must be able to do for the limits to have an effect.
	needs []event.Ability
	// description says what the limits do, or with none, what the user can.
	description string
}

func fixes() []causeFix {
	return []causeFix{
		{timeline.LargeRead, "large-reads", []configLimit{
			{"cut-reads", 1 << 10, func(c *policy.Config) *int { return &c.CutReads }, [2]int{16 << 10, 8 << 10}, "reads"},
		}, []event.Ability{event.LimitsReads}, "The first whole read of a larger file now gives its start and an outline."},
		{timeline.RepeatedRead, "repeated-reads", nil, nil,
			`No limit helps here, and denying a second read would cost more than it saves. ` +
				`Add to AGENTS.md or CLAUDE.md: "Do not read a file again while it is unchanged."`},
		{timeline.Flood, "output-floods", []configLimit{
			{"cut-output", 1 << 10, func(c *policy.Config) *int { return &c.CutOutput }, [2]int{16 << 10, 8 << 10}, "output"},
			{"shield", 1 << 10, func(c *policy.Config) *int { return &c.Shield }, [2]int{8 << 10, 8 << 10}, "shield"},
		}, []event.Ability{event.ReplacesResults},
			"A command's longer output is now cut to its start and end, and saved for the agent to search."},
		{timeline.Generated, "generated-files", []configLimit{
			{"look-bytes", 1 << 10, func(c *policy.Config) *int { return &c.LookBytes }, [2]int{8 << 10, 4 << 10}, "firewall"},
			{"look-lines", 0, func(c *policy.Config) *int { return &c.LookLines }, [2]int{100, 50}, "firewall"},
		}, nil, "A look at a file that the noise rules cover must now be this small."},
		{timeline.Looping, "loops", []configLimit{
			{"loop-advise", 0, func(c *policy.Config) *int { return &c.LoopAdvise }, [2]int{2, 2}, ""},
			{"loop-deny", 0, func(c *policy.Config) *int { return &c.LoopDeny }, [2]int{0, 3}, ""},
		}, nil, "The loop guard now steps in sooner."},
		{timeline.BuildUp, "build-up", []configLimit{
			{"context-warn", 1000, func(c *policy.Config) *int { return &c.ContextWarn }, [2]int{120_000, 90_000}, ""},
			{"context-step", 1000, func(c *policy.Config) *int { return &c.ContextStep }, [2]int{50_000, 30_000}, ""},
		}, []event.Ability{event.ReadsUsage}, "You are now told of a large context sooner and more often. " +
			"The saving comes when you then /compact or /clear."},
		{timeline.ColdCache, "cold-cache", []configLimit{
			{"cold-cache", 1000, func(c *policy.Config) *int { return &c.ColdCache }, [2]int{25_000, 10_000}, ""},
		}, []event.Ability{event.ReadsCacheLife}, "You are now told when the cache of a smaller context has expired. " +
			"The saving comes when you /compact before a break or start afresh after one."},
	}
}

func fixFor(cause timeline.Cause) causeFix {
	all := fixes()
	return all[slices.IndexFunc(all, func(f causeFix) bool { return f.cause == cause })]
}

// Names lists the causes as a command line has them.
func Names() []string {
	var names []string
	for _, f := range fixes() {
		names = append(names, f.name)
	}
	return names
}

// ParseCause reads a cause as [Names] or a receipt has it.
func ParseCause(typed string) (timeline.Cause, error) {
	plain := strings.NewReplacer("-", " ", "_", " ").Replace
	for _, f := range fixes() {
		if want := plain(strings.ToLower(strings.TrimSpace(typed))); want == plain(f.name) || want == plain(string(f.cause)) {
			return f.cause, nil
		}
	}
	return "", fmt.Errorf("there is no cause %q; want auto or one of %s", typed, strings.Join(Names(), ", "))
}

// tighten returns the settings of the first tier after the given one that is stricter than the config, and that tier.
func (f causeFix) tighten(c policy.Config, after int) (settings []string, tier int) {
	for tier = after + 1; tier <= len(configLimit{}.tiers); tier++ {
		for _, l := range f.limits {
			want, have := l.tiers[tier-1], l.valueIn(c)
			if want > 0 && (have == 0 || want < have) {
				settings = append(settings, l.setting(want))
			}
		}
		if settings != nil && f.cause == timeline.Looping && !c.Loops {
			settings = append(settings, loopsOn)
		}
		if settings != nil {
			return settings, tier
		}
	}
	return nil, after
}

// switchedOff reports that the user has turned off what the fix relies on.
func (f causeFix) switchedOff(userConfig policy.Config) bool {
	return slices.ContainsFunc(f.limits, func(l configLimit) bool { return l.valueIn(userConfig) == 0 })
}

// holds reports whether one of the fix's settings is in force under a config.
func (f causeFix) holds(setting string, c policy.Config) bool {
	if setting == loopsOn {
		return c.Loops
	}
	return slices.ContainsFunc(f.limits, func(l configLimit) bool { return l.setting(l.valueIn(c)) == setting })
}

// userLimits returns the limits that the user has set, in any place, with the others unset.
func userLimits(project *policy.Project, getenv func(string) string) policy.Config {
	base := policy.DefaultConfig()
	for _, f := range fixes() {
		for _, l := range f.limits {
			*l.field(&base) = unset
		}
	}
	return project.ConfigWithoutMarkedLines(base, "# "+tag, getenv)
}

// reaches reports whether the fix has any effect on an agent.
func (f causeFix) reaches(name string) bool {
	return !slices.ContainsFunc(f.needs, func(a event.Ability) bool {
		return !agents.For(name).Can(a, &event.Event{Kind: event.AfterTool})
	})
}
