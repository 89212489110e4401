// Package masks hides the values of secrets in a tool's result, and keeps the masks out of files.
package masks

import (
	"cmp"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy/shell"
)

const name = "masks"

const explanation = "enforce: each " + privacy.MaskStart + "NAME] above stands for a secret, whose real value is still in place. " +
	"Use the variable, as in $NAME. Do not copy a mask: to edit a file that has one, change only the text around it, " +
	"and with the edit tool, since a change through the shell may show you the value."

// Learn has the scrubber look for new private files, so that their values are known before they are needed, and after they are rotated.
func Learn(_ *event.Event, env *event.Env) event.Decision {
	env.Scrubber()
	return event.Decision{}
}

// Check masks the secrets in a result. Where the client lets no hook change it, all that is left is to say so.
func Check(e *event.Event, env *event.Env) event.Decision {
	if !env.Project.Config.Masks {
		return event.Decision{}
	}
	scrubber := env.Scrubber()
	output := e.Rewritten(scrubber.Mask)
	if output != e.Result.Output && showsOnlyFixtures(e, env) {
		output = e.Rewritten(scrubber.MaskKnown)
	}
	if output == e.Result.Output {
		return event.Decision{}
	}
	names := maskedNames(output, e.Result.Output)
	d := event.Decision{Check: name, Subject: env.Label(e)}
	if !env.Client.Can(event.WithholdsResults, e) {
		d.Summary = "could not mask " + names
		d.Advice = "enforce: this output shows secrets (" + names + "). Do not use or repeat their values."
		d.Notice = "enforce: a call showed the agent the value of " + names + ". The client let no hook change this output."
		return d
	}
	d.Summary = "masked " + names
	d.Advice = explanation
	d.Output, e.Result.Output = output, output
	if e.Result.File != "" {
		// The client shows only a part of such an output. Whatever reads the rest is masked in its turn.
		part := text.Clip(output, cmp.Or(e.Shown, event.PreviewSize))
		d.Output = strings.TrimRight(part, "\n") + "\n[The output is long; this is a part. All of it is in: " + e.Result.File + "]"
	}
	return d
}

// HoldRelayed keeps back the lines of a monitored command if they have a secret, since no hook can change them.
func HoldRelayed(e *event.Event, env *event.Env) event.Decision {
	if e.MonitorOutput == "" || !env.Project.Config.Masks {
		return event.Decision{}
	}
	masked := env.Scrubber().Mask(e.MonitorOutput)
	if masked == e.MonitorOutput {
		return event.Decision{}
	}
	names := maskedNames(masked, e.MonitorOutput)
	return event.Decision{
		Verdict: event.Deny, Check: name, Subject: "a monitored command", Summary: "held lines that show " + names,
		Notice: "enforce: a monitored command printed the value of " + names + ", so those lines were not sent to the agent. " +
			"It can read them, masked, in the command's output file.",
	}
}

// Explain says what the masks in a failed command's output are. The exit trap that put them there has no way to.
func Explain(e *event.Event, env *event.Env) event.Decision {
	cleanedByTrap := e.Call.Action == tool.Shell && !env.Client.Can(event.WithholdsResults, e)
	if !cleanedByTrap || len(privacy.Masks(e.Result.Output)) == 0 {
		return event.Decision{}
	}
	return event.Decision{Advice: explanation}
}

// maskedNames lists the secrets that are masked in after and were not in before.
func maskedNames(after, before string) string {
	const most = 5
	var names []string
	for _, mask := range privacy.Masks(after) {
		if len(names) == most {
			return strings.Join(names, ", ") + " and more"
		}
		if strings.Count(after, mask) > strings.Count(before, mask) {
			names = append(names, nameIn(mask))
		}
	}
	return strings.Join(names, ", ")
}

func nameIn(mask string) string {
	return strings.TrimSuffix(strings.TrimPrefix(mask, privacy.MaskStart), "]")
}

// showsOnlyFixtures reports a call that shows nothing but tracked tests. Their keys are made up, and the agent needs to edit them.
func showsOnlyFixtures(e *event.Event, env *event.Env) bool {
	isFixture := func(file string) bool { return env.Project.IsTestFixture(env.Project.Locate(file)) }
	switch e.Call.Action {
	case tool.Read, tool.Search:
		return isFixture(e.Call.Path)
	case tool.Shell:
		script := env.Script(e)
		showsOther := func(look shell.OutputPart) bool {
			return look.Kind != shell.File || look.JustWritten || !isFixture(look.Path)
		}
		return len(script.ShownFiles) > 0 && len(script.ShownPrograms)+len(script.Mutating) == 0 &&
			!strings.Contains(e.Call.Command, "$") && !slices.ContainsFunc(script.ShownFiles, showsOther)
	default:
		return false
	}
}
