package instructions

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"enforce/internal/disk"
	"enforce/internal/pattern"
	"enforce/internal/text"
	"enforce/policy/shell"
)

// Action is what a [Ban] is about.
type Action int

// The actions that a log shows.
const (
	Run Action = iota
	Edit
	Read
)

// Ban is a rule that forbids something outright, so that one call can break it.
type Ban struct {
	*Rule
	Action Action
	// What is the words of a command, or a path or glob.
	What string
	// remedies has the rest of the rule's code, which may be what it asks for instead.
	remedies []string
}

const (
	knownPrograms = "npm npx yarn pnpm bun pip pip3 poetry pipenv conda uv python python3 pytest jest mocha " +
		"make docker docker-compose kubectl terraform"
	spanList   = `(§(?:(?:,? or|,? and|,) §)*)`
	banOpening = `^(?:(?:important|note|critical|warning)[:!] |please |you |(?:always )?(?:use|run) §[,;] )?`
	negation   = `(?:never|do not|don't|must not|must never|should never)(?: ever)? `
	// banClosing allows a reason or a remedy, but nothing that narrows the ban.
	banClosing = `(?: directly| by hand| manually| here| yourself| in this (?:repo|repository|project))*` +
		`(?:$| ?[;:(—–]| -+ |,? (?:because|since|as|use|it|they) )`
)

var (
	forbidsPattern = pattern.Lazy(banOpening + negation + `(run|use|execute|edit|modify|change|touch|hand-edit|manually edit|read) ` +
		`(?:(?:the |any )?(?:files? |anything )(?:in|under) |the )?` + spanList + `(?: folder| directory| files?)?` + banClosing)
	prefersPattern = pattern.Lazy(`^(?:always |only )?(?:use|run) §,? \(?(?:not|never|instead of|rather than) ` +
		spanList + `\)?` + banClosing)
	forcePushPattern = pattern.Lazy(banOpening + negation + `force[- ]push` + banClosing)
	// bareTool finds a well-known program that is named without backticks.
	bareTool = pattern.Lazy(`§|\b(npm|yarn|pnpm|bun|pip|poetry|uv)\b`)
	// onlyUse sets no condition, unlike "only" elsewhere.
	onlyUse       = pattern.Lazy(`^only use \S+, (?:not|never) `)
	exceptionWord = pattern.Lazy(`\b(unless|except|exceptions?|without|only|if|when|whenever|until|while|during|before|after|` +
		`ask|asked|approval|permission|fine|ok|okay|allowed|but)\b`)
	limitingWord = pattern.Lazy(`\b(when|if|while|during|before|after|ask|ci|production|releas\w+|deploy\w*|review\w*|` +
		`frontend|backend|windows|macos|linux|docker|examples?|bad|wrong)\b`)
)

// Bans finds the rules whose breach a log can show. Any condition, in the rule or above it, leaves a rule out.
func (s *Set) Bans() []Ban {
	var bans []Ban
	for _, r := range s.Rules() {
		if r.Code || s.isLimitedByContext(r) {
			continue
		}
		sentences := r.sentences()
		if slices.ContainsFunc(sentences, func(s sentence) bool { return exceptionWord().MatchString(onlyUse().ReplaceAllString(s.words, "")) }) {
			continue
		}
		var code []string
		for _, s := range sentences {
			code = append(code, s.spans...)
		}
		for _, s := range sentences {
			action, banned := s.bans()
			for _, what := range banned {
				others := slices.DeleteFunc(slices.Clone(code), func(c string) bool { return slices.Contains(banned, c) })
				bans = append(bans, Ban{r, action, what, others})
			}
		}
	}
	return bans
}

// isLimitedByContext reports whether what stands above a rule may limit it to some occasion or folder.
func (s *Set) isLimitedByContext(r *Rule) bool {
	lead := strings.ToLower(r.introduction)
	headings := strings.ToLower(strings.Join(r.Headings, " "))
	if limitingWord().MatchString(lead+" "+headings) || exceptionWord().MatchString(lead) {
		return true
	}
	return text.HasAnyPrefix(strings.TrimLeft(lead, "\n*"), "in ", "for ", "on ") ||
		slices.ContainsFunc(strings.Fields(headings), s.namesFolder)
}

// namesFolder reports whether a word of a heading is a path or one of the project's folders, and no general topic.
func (s *Set) namesFolder(word string) bool {
	word = strings.Trim(word, "`*():")
	if strings.Contains(word, "/") {
		return true
	}
	return word != "" && !text.Listed("test tests docs build tools scripts", word) && disk.IsDir(disk.OS{}, disk.Abs(s.Root, word))
}

// bans returns the commands or paths that a sentence forbids, and what may not be done with them.
func (s sentence) bans() (Action, []string) {
	var spans []string
	rest := s.spans
	words := bareTool().ReplaceAllStringFunc(s.words, func(word string) string {
		if word == spanSign {
			word, rest = rest[0], rest[1:]
		}
		spans = append(spans, word)
		return spanSign
	})
	verb := "use"
	at := prefersPattern().FindStringSubmatchIndex(words) // at[2:4] is the list of what is forbidden
	if match := forbidsPattern().FindStringSubmatchIndex(words); match != nil {
		verb = words[match[2]:match[3]]
		at = match[2:]
	} else if forcePushPattern().MatchString(words) {
		return Run, []string{"git push --force"}
	} else if at == nil {
		return Run, nil
	}
	banned := spans[strings.Count(words[:at[2]], spanSign):strings.Count(words[:at[3]], spanSign)]
	switch verb {
	case "use": // a lone word is more often a part of the language than a program
		return Run, slices.DeleteFunc(banned, func(what string) bool {
			isLoneWord := !strings.Contains(what, " ") && !text.Listed(knownPrograms, what) && what != "--no-verify"
			return isLoneWord || !isCommand().MatchString(what)
		})
	case "run", "execute":
		return Run, slices.DeleteFunc(banned, func(what string) bool { return !isCommand().MatchString(what) })
	}
	banned = slices.DeleteFunc(banned, func(what string) bool { return !strings.ContainsAny(what, "./") || strings.ContainsAny(what, " (<") })
	if verb == "read" {
		return Read, banned
	}
	return Edit, banned
}

var isCommand = pattern.Lazy(`^[\w./-]+( [\w./:=@-]+)*$`)

// commandStart is what may stand before a program that is still run directly.
const commandStart = `(?:^|[;&|(\n])\s*(?:(?:\w+=\S*|sudo|time|env|timeout \S+)\s+)*(?:\S*/)?`

// Runs reports whether one of the commands of a command line is the banned one.
func (b Ban) Runs(line string, commands []shell.Command) bool {
	runsRemedy := slices.ContainsFunc(b.remedies, func(other string) bool {
		return len(other) > len(b.What) && strings.Contains(other, b.What) && strings.Contains(line, other)
	})
	if b.Action != Run || runsRemedy {
		return false
	}
	if b.What == "--no-verify" {
		return slices.ContainsFunc(commands, func(c shell.Command) bool { return c.Name == "git" && slices.Contains(c.Args, b.What) })
	}
	program, args, _ := strings.Cut(b.What, " ")
	name := path.Base(program)
	isBanned := func(c shell.Command) bool { return c.Name == name && b.matchesArguments(strings.Fields(args), c) }
	return slices.ContainsFunc(commands, isBanned) &&
		regexp.MustCompile(commandStart+regexp.QuoteMeta(name)+`(?:$|[\s;&|)])`).MatchString(line)
}

// matchesArguments reports whether a command starts with the banned operands, and has all the banned flags.
func (b Ban) matchesArguments(banned []string, c shell.Command) bool {
	// Where the remedy is the same command with more, only the bare one is banned.
	exact := slices.ContainsFunc(b.remedies, func(other string) bool { return strings.HasPrefix(other, b.What+" ") })
	if exact && len(c.Args) != len(banned) {
		return false
	}
	flags, operands := splitFlags(c.Args)
	if b.What == "git stash" && len(operands) > 1 && text.Listed("list show", operands[1]) {
		return false
	}
	if slices.ContainsFunc(flags, func(flag string) bool { return text.Listed("--help --version --dry-run", flag) }) {
		return false
	}
	if c.Name == "git" && slices.Contains(flags, "-f") {
		flags = append(flags, "--force")
	}
	bannedFlags, bannedOperands := splitFlags(banned)
	lacksFlag := slices.ContainsFunc(bannedFlags, func(flag string) bool { return !slices.Contains(flags, flag) })
	return !lacksFlag && slices.Equal(operands[:min(len(operands), len(bannedOperands))], bannedOperands)
}

func splitFlags(args []string) (flags, operands []string) {
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			flags = append(flags, arg)
		} else {
			operands = append(operands, arg)
		}
	}
	return flags, operands
}

// Covers reports whether the ban is on doing this to a file, named from the project's root.
func (b Ban) Covers(action Action, file string) bool {
	if b.Action != action || file == "" {
		return false
	}
	if scope := b.Source.Readers[0].Scope; strings.HasSuffix(scope, "/") {
		var inside bool
		file, inside = strings.CutPrefix(file, scope)
		if !inside {
			return false
		}
	}
	matches := func(what string) bool {
		pattern := strings.Trim(strings.TrimPrefix(what, "./"), "/")
		if strings.HasPrefix(pattern, "*") && !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	}
	return matches(b.What) && !slices.ContainsFunc(b.remedies, matches)
}
