// Package verbs is the table of enforce's verbs and of what each may change. The command line is built from it,
// and the hooks read it to judge an agent's own use of enforce, so it imports nothing of either.
package verbs

import "slices"

// Effect is what a run of a verb may change. A cache and the hooks' own records do not count.
type Effect int

// The effects. The zero value is that of a verb that does not exist.
const (
	Unknown Effect = iota
	// ReadsOnly is allowed in read-only mode.
	ReadsOnly
	// WritesFiles is denied in read-only mode.
	WritesFiles
	// ChangesPolicy may loosen what the hooks do, so an agent needs the user's consent.
	ChangesPolicy
	// RunsCommand has the effect of the command after "--".
	RunsCommand
)

// Verb is one verb or subcommand. With --dry-run or --help it only reads, unless it runs a command.
type Verb struct {
	Name string
	// Effect holds unless the command line has one of the following.
	Effect Effect
	// WriteFlag makes it write files, and PolicyFlag makes it change the policy.
	WriteFlag, PolicyFlag string
	// OperandsChangePolicy means that it does so when it is given any operand.
	OperandsChangePolicy bool
	// ValueFlags lists the flags that take a value, so that none is taken for a flag or an operand.
	// A verb that always only reads need not list them.
	ValueFlags  string
	Subcommands []Verb
}

// Group is the verbs that serve one purpose. Each takes two lines of the help, which must fit a screen of 80 by 24.
type Group struct {
	Title, Purpose string
	Verbs          []Verb
}

// The compiler lays this out, so it costs a hook no time at start.
var groups = []Group{
	{"Set up", "add the hooks to a project, and see that they work", []Verb{
		{Name: "install", Effect: WritesFiles, ValueFlags: "--agent"},
		{Name: "uninstall", Effect: ChangesPolicy, ValueFlags: "--agent"},
		{Name: "import", Effect: ChangesPolicy},
		{Name: "status", Effect: ReadsOnly},
		{Name: "demo", Effect: WritesFiles},
		{Name: "skill", Effect: ReadsOnly, Subcommands: []Verb{
			{Name: "install", Effect: WritesFiles},
			{Name: "show", Effect: ReadsOnly},
			{Name: "uninstall", Effect: WritesFiles},
		}},
		{Name: "completion", Effect: ReadsOnly},
		{Name: "version", Effect: ReadsOnly},
		{Name: "help", Effect: ReadsOnly},
	}},
	{"Steer", "see and change what the hooks do", []Verb{
		{Name: "check", Effect: ReadsOnly},
		{Name: "log", Effect: ReadsOnly},
		{Name: "shield", Effect: RunsCommand, Subcommands: []Verb{
			{Name: "last", Effect: ReadsOnly},
			{Name: "list", Effect: ReadsOnly},
			{Name: "show", Effect: ReadsOnly},
			{Name: "search", Effect: ReadsOnly},
		}},
		{Name: "mode", Effect: ReadsOnly, OperandsChangePolicy: true},
		{Name: "firewall", Effect: ReadsOnly, PolicyFlag: "--clear", OperandsChangePolicy: true, ValueFlags: "--for --from --guard --read"},
	}},
	{"Improve", "find what wastes context in a project, and mend it", []Verb{
		{Name: "doctor", Effect: ReadsOnly, PolicyFlag: "--fix", ValueFlags: "--agent --min-score --since"},
		{Name: "context", Effect: ReadsOnly, WriteFlag: "--write", ValueFlags: "--budget --since"},
		{Name: "instructions", Effect: ReadsOnly, Subcommands: []Verb{
			{Name: "audit", Effect: ReadsOnly},
			{Name: "ablate", Effect: ReadsOnly},
			{Name: "apply", Effect: WritesFiles},
		}},
		{Name: "friction", Effect: ReadsOnly},
		{Name: "repair", Effect: ReadsOnly, PolicyFlag: "--undo", OperandsChangePolicy: true},
		{Name: "backtest", Effect: ReadsOnly},
	}},
	{"Count", "what the sessions cost", []Verb{
		{Name: "usage", Effect: ReadsOnly},
		{Name: "stats", Effect: ReadsOnly},
		{Name: "receipt", Effect: ReadsOnly},
		{Name: "digest", Effect: ReadsOnly},
	}},
	{"Explain", "what a session did, and where it went wrong", []Verb{
		{Name: "rca", Effect: ReadsOnly},
		{Name: "changes", Effect: ReadsOnly},
		{Name: "blame", Effect: ReadsOnly},
		{Name: "authorship", Effect: ReadsOnly},
	}},
	{"Recall", "find past work and carry it on", []Verb{
		{Name: "sessions", Effect: ReadsOnly},
		{Name: "snap", Effect: ReadsOnly},
		{Name: "grep", Effect: ReadsOnly},
		{Name: "show", Effect: ReadsOnly},
		{Name: "baton", Effect: ReadsOnly, Subcommands: []Verb{
			{Name: "set", Effect: WritesFiles},
			{Name: "list", Effect: ReadsOnly},
			{Name: "clear", Effect: WritesFiles},
		}},
	}},
	{"Follow", "see the sessions as they run, or from another program", []Verb{
		{Name: "watch", Effect: ReadsOnly},
		{Name: "tail", Effect: ReadsOnly},
		{Name: "serve", Effect: ReadsOnly, WriteFlag: "--export", ValueFlags: "--agent --export --port --since"},
		{Name: "mcp", Effect: ReadsOnly, WriteFlag: "--allow-run", ValueFlags: "--dir"},
	}},
}

// Groups returns every verb, in the order of the help. The caller must not change them.
func Groups() []Group { return groups }

// Find returns the verb or subcommand that the first of args name, and the arguments after it.
// If they name none, that is the zero Verb and all of args.
func Find(args []string) (Verb, []string) {
	for _, group := range groups {
		if verb, rest, ok := findAmong(group.Verbs, args); ok {
			return verb, rest
		}
	}
	return Verb{}, args
}

func findAmong(verbs []Verb, args []string) (verb Verb, rest []string, ok bool) {
	i := slices.IndexFunc(verbs, func(v Verb) bool { return len(args) > 0 && v.Name == args[0] })
	if i < 0 {
		return Verb{}, args, false
	}
	if subcommand, rest, ok := findAmong(verbs[i].Subcommands, args[1:]); ok {
		return subcommand, rest, true
	}
	return verbs[i], args[1:], true
}
