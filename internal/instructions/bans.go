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

// The deeds that a log shows.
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
	// others has the rest of the rule's code, which may be what it asks for instead.
	others []string
}

const (
	tools   = "npm npx yarn pnpm bun pip pip3 poetry pipenv conda uv python python3 pytest jest mocha make docker docker-compose kubectl terraform"
	objects = `(§(?:(?:,? or|,? and|,) §)*)`
	opening = `^(?:(?:important|note|critical|warning)[:!] |please |you |(?:always )?(?:use|run) §[,;] )?`
	never   = `(?:never|do not|don't|must not|must never|should never)(?: ever)? `
	// closing allows a reason or a remedy, but nothing that narrows the ban.
	closing = `(?: directly| by hand| manually| here| yourself| in this (?:repo|repository|project))*(?:$| ?[;:(—–]| -+ |,? (?:because|since|as|use|it|they) )`
)

var (
	forbids = pattern.Lazy(opening + never + `(run|use|execute|edit|modify|change|touch|hand-edit|manually edit|read) (?:(?:the |any )?(?:files? |anything )(?:in|under) |the )?` + objects + `(?: folder| directory| files?)?` + closing)
	prefers = pattern.Lazy(`^(?:always |only )?(?:use|run) §,? \(?(?:not|never|instead of|rather than) ` + objects + `\)?` + closing)
	force   = pattern.Lazy(opening + never + `force[- ]push` + closing)
	// bareTool finds a well-known program that is named without backticks.
	bareTool = pattern.Lazy(`§|\b(npm|yarn|pnpm|bun|pip|poetry|uv)\b`)
	// onlyUse sets no condition, unlike "only" elsewhere.
	onlyUse = pattern.Lazy(`^only use \S+, (?:not|never) `)
	excuse  = pattern.Lazy(`\b(unless|except|exceptions?|without|only|if|when|whenever|until|while|during|before|after|ask|asked|approval|permission|fine|ok|okay|allowed|but)\b`)
	narrow  = pattern.Lazy(`\b(when|if|while|during|before|after|ask|ci|production|releas\w+|deploy\w*|review\w*|frontend|backend|windows|macos|linux|docker|examples?|bad|wrong)\b`)
)

// Bans finds the rules whose breach a log can show. Any condition, in the rule or above it, leaves a rule out.
func (s *Set) Bans() []Ban {
	var bans []Ban
	for _, r := range s.Rules() {
		if r.Code || s.narrowed(r) {
			continue
		}
		sentences := r.sentences()
		if slices.ContainsFunc(sentences, func(s sentence) bool { return excuse().MatchString(onlyUse().ReplaceAllString(s.words, "")) }) {
			continue
		}
		var code []string
		for _, s := range sentences {
			code = append(code, s.spans...)
		}
		for _, s := range sentences {
			deed, banned := s.bans()
			for _, what := range banned {
				bans = append(bans, Ban{r, deed, what, slices.DeleteFunc(slices.Clone(code), func(c string) bool { return slices.Contains(banned, c) })})
			}
		}
	}
	return bans
}

// narrowed reports whether what stands above a rule may limit it to some occasion or folder.
func (s *Set) narrowed(r *Rule) bool {
	lead := strings.ToLower(r.lead)
	return narrow().MatchString(lead+" "+strings.ToLower(strings.Join(r.Headings, " "))) || excuse().MatchString(lead) || text.HasAnyPrefix(strings.TrimLeft(lead, "\n*"), "in ", "for ", "on ") ||
		slices.ContainsFunc(r.Headings, func(h string) bool {
			return slices.ContainsFunc(strings.Fields(strings.ToLower(h)), func(word string) bool {
				word = strings.Trim(word, "`*():")
				return strings.Contains(word, "/") || !text.Listed("test tests docs build tools scripts", word) && word != "" && disk.IsDir(disk.OS{}, disk.Abs(s.Root, word))
			})
		})
}

func (s sentence) bans() (Action, []string) {
	var spans []string
	rest := s.spans
	words := bareTool().ReplaceAllStringFunc(s.words, func(word string) string {
		if word == span {
			word, rest = rest[0], rest[1:]
		}
		spans = append(spans, word)
		return span
	})
	verb, at := "use", prefers().FindStringSubmatchIndex(words)
	if match := forbids().FindStringSubmatchIndex(words); match != nil {
		verb, at = words[match[2]:match[3]], match[2:]
	} else if force().MatchString(words) {
		return Run, []string{"git push --force"}
	} else if at == nil {
		return Run, nil
	}
	banned := spans[strings.Count(words[:at[2]], span):strings.Count(words[:at[3]], span)]
	switch verb {
	case "use": // a lone word is more often a part of the language than a program
		return Run, slices.DeleteFunc(banned, func(what string) bool {
			return !isCommand().MatchString(what) || !strings.Contains(what, " ") && !text.Listed(tools, what) && what != "--no-verify"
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

// wrapped is what may stand before a program that is still run directly.
const wrapped = `(?:^|[;&|(\n])\s*(?:(?:\w+=\S*|sudo|time|env|timeout \S+)\s+)*(?:\S*/)?`

// Runs reports whether one of the commands of a command line is the banned one.
func (b Ban) Runs(line string, commands []shell.Command) bool {
	if b.Action != Run || slices.ContainsFunc(b.others, func(other string) bool {
		return len(other) > len(b.What) && strings.Contains(other, b.What) && strings.Contains(line, other)
	}) {
		return false
	}
	if b.What == "--no-verify" {
		return slices.ContainsFunc(commands, func(c shell.Command) bool { return c.Name == "git" && slices.Contains(c.Args, b.What) })
	}
	program, args, _ := strings.Cut(b.What, " ")
	name := path.Base(program)
	// Where the remedy is the same command with more, only the bare one is banned.
	exact := slices.ContainsFunc(b.others, func(other string) bool { return strings.HasPrefix(other, b.What+" ") })
	return slices.ContainsFunc(commands, func(c shell.Command) bool {
		if c.Name != name {
			return false
		}
		flags, operands := split(strings.Fields(args))
		given, rest := split(c.Args)
		if b.What == "git stash" && len(rest) > 1 && text.Listed("list show", rest[1]) {
			return false
		}
		if name == "git" && slices.Contains(given, "-f") {
			given = append(given, "--force")
		}
		return len(rest) >= len(operands) && slices.Equal(rest[:len(operands)], operands) && (!exact || len(c.Args) == len(flags)+len(operands)) &&
			!slices.ContainsFunc(flags, func(flag string) bool { return !slices.Contains(given, flag) }) &&
			!slices.ContainsFunc(given, func(flag string) bool { return text.Listed("--help --version --dry-run", flag) }) &&
			regexp.MustCompile(wrapped+regexp.QuoteMeta(name)+`(?:$|[\s;&|)])`).MatchString(line)
	})
}

func split(args []string) (flags, operands []string) {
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
func (b Ban) Covers(deed Action, file string) bool {
	if b.Action != deed || file == "" {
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
	return matches(b.What) && !slices.ContainsFunc(b.others, matches)
}
