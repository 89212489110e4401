package masks

import (
	"path"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy/shell"
)

// maxFile is the size past which a file is not searched for the value that a mask stands for.
const maxFile = 16 << 20

// Guard denies a call that would write a mask over the value that it stands for, or into code.
func Guard(e *event.Event, env *event.Env) event.Decision {
	switch c := &e.Call; {
	case c.CommandLine() != "":
		return guardCommand(e, env)
	case c.Action == tool.Unknown && !c.Harmless:
		return guardOtherTool(e, env)
	case c.Action != tool.Write:
	case c.Patch != nil:
		for _, file := range c.Patch {
			if d := guardEdits(file.Path, file.Edits, env); d.Verdict == event.Deny {
				return d
			}
		}
	case !strings.Contains(c.Input, privacy.MaskStart):
	case c.Edits != nil:
		return guardEdits(c.Path, c.Edits(), env)
	default: // a notebook's cell or a server's edit, of which only the input is known
		return guardEdits(c.Path, []tool.Edit{{New: c.Input}}, env)
	}
	return event.Decision{}
}

func guardEdits(file string, edits []tool.Edit, env *event.Env) event.Decision {
	for _, edit := range edits {
		for _, mask := range privacy.Masks(edit.New) {
			if d := guardFile(file, mask, env); d.Verdict == event.Deny {
				return d
			}
		}
	}
	return event.Decision{}
}

// guardFile lets a mask into prose, and into a file that has it already, unless the value is there too.
func guardFile(file, mask string, env *event.Env) event.Decision {
	content, _ := disk.ReadText(env.Files, file, maxFile) // a new file has no value to lose
	subject := env.Name(file)
	shown := text.ClipStart(subject.String(), 100)
	switch {
	case strings.Count(env.Scrubber().Mask(content), mask) > strings.Count(content, mask):
		return deny(subject, mask, "this would put it in place of the real value in "+shown+
			". Edit only the text around it, with the mask in neither the old nor the new text, and do not write the whole file.")
	case isProse(file) || strings.Contains(content, mask):
		return event.Decision{}
	}
	return deny(subject, mask, "it would not work in "+shown+". Have the code read the secret from the environment or from where it is kept, "+
		"or leave a placeholder and ask the user to fill it in.")
}

func isProse(file string) bool {
	return text.Listed(".md .mdx .markdown .rst .adoc", strings.ToLower(path.Ext(file)))
}

// guardCommand lets a command look for a mask, or quote one in prose. Any other may write it somewhere, as a secret store does.
func guardCommand(e *event.Event, env *event.Env) event.Decision {
	masks := privacy.Masks(e.Call.CommandLine())
	if len(masks) == 0 {
		return event.Decision{}
	}
	script := env.Script(e)
	harmful := slices.ContainsFunc(script.Mutating, func(c shell.Command) bool { return !takesOnlyProse(c) })
	for _, w := range script.Writes {
		for _, mask := range masks {
			harmful = harmful || !w.IsLog && !w.Folder && guardFile(w.Path, mask, env).Verdict == event.Deny
		}
	}
	if !harmful {
		return event.Decision{}
	}
	return deny(env.Label(e), masks[0], "this command would use or write it in place of the value. "+
		"Use the variable, or match the text around the secret and leave the secret itself as it is.")
}

// guardOtherTool is for a server's tool that may write files or settings. One that looks, or sends words to people, may quote a mask.
func guardOtherTool(e *event.Event, env *event.Env) event.Decision {
	masks := privacy.Masks(e.Call.Input)
	sendsProse := text.ContainsAny(strings.ToLower(e.Call.Tool), "comment", "issue", "message", "pull_request", "review", "note", "think")
	if len(masks) == 0 || sendsProse || tool.NamedAsQuery(e.Call.Tool) {
		return event.Decision{}
	}
	return deny(env.Scrubber().Line(e.Call.Tool, 100), masks[0], "this call would use or write it in place of the value. "+
		"Change only the text around the secret.")
}

// takesOnlyProse reports a command whose text is a message for people.
func takesOnlyProse(c shell.Command) bool {
	if len(c.Args) == 0 {
		return false
	}
	switch c.Name {
	case "git":
		return text.Listed("add commit tag push", c.Args[0])
	case "gh":
		return text.Listed("pr issue", c.Args[0])
	}
	return c.Name == "enforce"
}

func deny(subject privacy.Text, mask, why string) event.Decision {
	return event.Decision{
		Verdict: event.Deny, Check: name, Subject: subject, Summary: "a write of the mask of " + nameIn(mask),
		Reason: "enforce: " + mask + " is a mask that hides a secret from you, and " + why,
	}
}
