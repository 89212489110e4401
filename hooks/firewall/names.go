package firewall

import (
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/policy"
	"enforce/policy/shell"
)

// maxExamined is the size past which a private file is not read to see what a filter would show of it.
const maxExamined = 256 << 10

// showsOnlyNames reports whether a look at a private file shows the names in it, or nothing, and no value.
// A default rule is about secrets. The user's own may be about any content, so it lets less through.
func showsOnlyNames(look shell.OutputPart, rule policy.Rule, files disk.FS) bool {
	// The file on disk says nothing about an old version, or one that the command is about to write.
	if look.Kind != shell.File || look.FromHistory || look.Filter == nil && look.Keys == nil {
		return false
	}
	data, err := disk.Read(files, look.Path, maxExamined)
	if look.Keys != nil {
		return err == nil && !look.JustWritten && rule.Suspicion() && showsPlainKeys(text.View(data), look.Keys)
	}
	// A filter that would show a value is denied even if it finds none today.
	sample := shownBy(look.Filter.CompileCuts(), markLines("NAME=value"), rule)
	if sample == content {
		return false
	}
	if err != nil {
		return sample == names && !look.JustWritten && !disk.Exists(files, look.Path) && !strings.ContainsAny(look.Path, "*?")
	}
	lines := markLines(text.View(data))
	if look.JustWritten || !rule.Suspicion() && !allAssignments(lines) {
		return false
	}
	return shownBy(look.Filter.Compile(), lines, rule) != content
}

// exposure is how much of a private file is shown.
type exposure int

const (
	nothing exposure = iota
	names
	content
)

func shownBy(filter func(shell.MarkedLine) []shell.MarkedLine, lines []shell.MarkedLine, rule policy.Rule) exposure {
	shown := nothing
	commentsMayPass := rule.Suspicion()
	for _, line := range lines {
		for _, printed := range filter(line) {
			comment := markedBytes(printed, commentMark)
			switch {
			case markedBytes(printed, valueMark) != "", markedBytes(printed, otherMark) != "":
				return content
			case comment != "" && (!commentsMayPass || !isHarmless(comment)):
				return content
			case markedBytes(printed, nameMark) != "":
				shown = names
			}
		}
	}
	return shown
}

// showsPlainKeys reports whether the keys are those of an object, and none could be a secret.
// jq quotes the start of any other value in its error.
func showsPlainKeys(document string, keys *shell.JSONKeys) bool {
	if strings.Count(document, "[")+strings.Count(document, "{") > 1000 || !gjson.Valid(document) {
		return false
	}
	object := gjson.Parse(document)
	if keys.Path != "" {
		object = object.Get(keys.Path)
	}
	return !object.Exists() || (object.IsObject() || object.IsArray()) && hasPlainKeys(object, keys.Nested)
}

func hasPlainKeys(object gjson.Result, nested bool) bool {
	plain := true
	object.ForEach(func(key, value gjson.Result) bool {
		plain = isHarmless(key.Str)
		if plain && nested && value.Type == gjson.JSON {
			plain = hasPlainKeys(value, true)
		}
		return plain
	})
	return plain
}

// namesCommand returns a command that lists the names in a private file and passes; "" if there is none.
func namesCommand(f RuleMatch, e *event.Event, env *event.Env) string {
	data, _ := disk.Read(env.Files, f.Look.Path, maxExamined) // what cannot be read has no names
	lines := markLines(text.View(data))
	for _, start := range [...]string{"cut -d= -f1 ", "grep -oE '^(export )?[A-Za-z0-9_.-]+ *=' "} {
		command := start + pathArgument(f.Look.Path, e)
		script, _ := shell.Analyze(command, shell.Context{Dir: e.Dir}) // it is within the limits
		if len(script.ShownFiles) != 1 {
			continue
		}
		look := script.ShownFiles[0]
		if showsOnlyNames(look, f.Rule, env.Files) && shownBy(look.Filter.Compile(), lines, f.Rule) == names {
			return command
		}
	}
	return ""
}
