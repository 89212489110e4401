package instructions

import (
	"regexp"
	"slices"
	"strings"

	"enforce/internal/pattern"
)

// The patterns are for a sentence's words: lower case, with a sign for each code span.
var (
	// positionWord marks a rule about its own place, or about text that is still to come.
	positionWord = pattern.Lazy(`\b(this|these|here|above|below|following|follows)\b`)
	// backReference marks a rule that takes its subject or its occasion from earlier text.
	backReference = pattern.Lazy(`\b(it|its|itself|they|them|their|that|those|there|such|so|same|both|either|neither|ones?|others?|another|` +
		`former|latter|previous|otherwise|else|instead|then|also|too|again|first|afterwards?|beforehand|likewise|however|as well)\b|` +
		`^(and|or|but|unless|except|if not)\b|\bthe (` + thingNouns + `|output|results?|flags?|options?|defaults?|rest)\b`)
	// precaution marks a rule that is mostly written about one risky thing, even where it does not say so.
	precaution = pattern.Lazy(`\b(ask|asking|confirm\w*|approval|permission|care|careful\w*|caution|back ?ups?|dry.run|sudo)\b`)
	namedThing = pattern.Lazy(spanSign + `|\w[./]\w|\w/|\b(` + thingNouns + `)\b`)

	// standingVerb opens an order that holds at all times. Its group is the word after the verb.
	standingVerb = pattern.Lazy(`^(?:(?:we|you) )?(?:(?:always|never|do not|don't|must(?: not)?|should(?: not)?) [a-z-]+|` +
		`use|prefer|avoid|keep|follow|write|be|indent with) (\S+)`)
	// timedVerb opens an action that has its own occasion, and so is no step.
	timedVerb = pattern.Lazy(`^(?:run|add|update|check|format|lint) (\S+).* (?:before|after|for) ` +
		`(?:(?:every|each|any|all|a|you|new) \w+|committing|pushing|merging|commits?)`)
	// noObject matches what follows a verb whose object is left out, as in "never edit by hand".
	noObject = pattern.Lazy(`^(as|at|by|in|on|to|up|for|from|with|without|within|under|outside|inside|against|during|before|after|until|` +
		`if|when|while|unless|via|once|twice|more|alone|often|yourself|and|or|\w+ly|\w+ed)\b`)
	condition = pattern.Lazy(`^(in|for|on|if|when|while|under|inside)\b[^,]*$`)
)

const thingNouns = `(script|command|file|folder|directory|service|server|database|` +
	`tool|job|task|target|table|module|package|endpoint|branch)s?`

// hasSentenceMatching reports whether any of the rule's sentences matches.
func (r *Rule) hasSentenceMatching(words *regexp.Regexp) bool {
	return slices.ContainsFunc(r.sentences(), func(s sentence) bool { return words.MatchString(s.words) })
}

// isSelfContainedOrder reports whether a rule is known to be complete in itself, as "Use tabs" is.
// Only a few English forms are, since "Needs the VPN" depends on the line before it with no word to show that.
func (r *Rule) isSelfContainedOrder() bool {
	if r.Code || r.isLabel() || r.refersBack() || r.hasSentenceMatching(precaution()) {
		return false
	}
	first := r.sentences()[0]
	if len(first.spans) > 0 && isArgument(first.spans[0]) {
		return false
	}
	match := standingVerb().FindStringSubmatch(first.words)
	if match == nil {
		match = timedVerb().FindStringSubmatch(first.words)
	}
	return match != nil && !noObject().MatchString(match[1])
}

func (r *Rule) refersBack() bool {
	return r.hasSentenceMatching(positionWord()) || r.hasSentenceMatching(backReference())
}

// isArgument reports an option or a variable, which is for a command that is named elsewhere.
func isArgument(code string) bool { return strings.HasPrefix(code, "-") || strings.Contains(code, "=") }

// namesThing reports whether a rule names a command, a file or the like, of which the next may speak.
func (r *Rule) namesThing() bool { return r.hasSentenceMatching(namedThing()) }

// quotesObject reports whether a rule has its own command or path in a code span.
func (r *Rule) quotesObject() bool { return len(r.sentences()[0].spans) > 0 }

// isLabel reports whether a rule does the work of a heading, as "Client:" and "On Windows" do.
func (r *Rule) isLabel() bool { return introduces(r.Text) || r.hasSentenceMatching(condition()) }

func introduces(words string) bool {
	isBold := strings.HasPrefix(words, "**") && strings.HasSuffix(words, "**")
	return isBold || strings.HasSuffix(strings.TrimRight(words, "*_"), ":")
}
