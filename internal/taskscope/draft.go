package taskscope

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"enforce/internal/disk"
	"enforce/internal/pack"
	"enforce/internal/report/activity"
	"enforce/internal/text"
	"enforce/policy"
)

const (
	defaultLife = 8 * time.Hour
	// Of the files that bear on a task, firstFiles are to be read first, and nearFiles keep their folders open.
	firstFiles = 8
	nearFiles  = 40
	// A folder of fewer than minGuarded files is not worth the turn that a reason costs.
	minGuarded = 8
	maxGuarded = 12

	alwaysOpenFolders = "test tests __tests__ spec e2e testdata fixtures doc docs"
)

// Request is what the user says of a task.
type Request struct {
	// Text is "" to have a task suggested from FromSession.
	Text string
	// FromSession is the id of a past session whose files bear on the task, or "".
	FromSession string
	// Life is how long the task holds, or 0 for the default.
	Life time.Duration
	// ReadFirst has paths from Dir.
	ReadFirst []string
	Dir       string
	// Guards are rules to use in place of the suggested ones. They must have passed [CheckGuards].
	Guards []string
}

// SessionFinder returns the files that a past session read and edited.
type SessionFinder func(id string) (activity.SessionFiles, error)

// relatedFiles are those that bear on a task, the most important first.
type relatedFiles struct {
	paths []string
	why   map[string]string
}

func (r *relatedFiles) add(file, why string) {
	if _, listed := r.why[file]; !listed {
		r.paths = append(r.paths, file)
		r.why[file] = why
	}
}

// Draft works out a task's two lists from the repository, a past session and the user's choices. It changes nothing.
func Draft(ctx context.Context, project *policy.Project, request Request, findSession SessionFinder) (*Result, error) {
	related := &relatedFiles{why: map[string]string{}}
	if err := related.addNamed(project, request); err != nil {
		return nil, err
	}
	named := slices.Clone(related.paths)
	repo, err := pack.Open(ctx, project)
	if err != nil {
		return nil, err
	}
	files := repo.Paths()
	task := &policy.Task{
		Format: policy.TaskFormat, Text: request.Text, Expires: time.Now().Add(cmp.Or(request.Life, defaultLife)).Truncate(time.Second),
		NeedsReason: append([]string{}, request.Guards...),
	}
	if request.FromSession != "" {
		past, err := findSession(request.FromSession)
		if err != nil {
			return nil, err
		}
		if err := related.addFromSession(past, files); err != nil {
			return nil, err
		}
		task.Text = cmp.Or(task.Text, past.Request.String(), "Continue session "+past.Session.Short.String())
	}
	ranked := repo.Rank(ctx, task.Text)
	if !isRepositoryWide(task.Text) {
		ranked = ranked[:min(len(ranked), nearFiles)]
	}
	for _, e := range ranked {
		related.add(e.Path, e.Why())
	}
	task.ReadFirst = append([]string{}, related.paths[:min(len(related.paths), max(len(named), firstFiles))]...)
	r := &Result{State: WouldSet, Next: nextRunAgain, Task: task, Why: related.why}
	switch {
	case len(request.Guards) > 0: // the user's rule outranks a guess
		task.ReadFirst = slices.DeleteFunc(task.ReadFirst, func(file string) bool {
			_, guarded := (&policy.Task{NeedsReason: request.Guards}).RuleNeedingReason(file, disk.FoldsCase(project.Root))
			return guarded && !slices.Contains(named, file)
		})
	case len(related.paths) == 0:
		r.Notes = []string{"No file matches the task's words, so nothing needs a reason. Use words from the code, or --read and --guard."}
	default:
		r.guardUnrelated(files, related.paths)
		if len(task.NeedsReason) == 0 {
			r.Notes = []string{"No sizeable folder is clearly apart from the task, so nothing needs a reason. Name one with --guard."}
		}
	}
	r.Prompt = startingPrompt(task)
	if request.Text == "" {
		r.State, r.Next = Suggested, acceptCommand(request.FromSession, task.Text)
	}
	return r, nil
}

func (r *relatedFiles) addNamed(project *policy.Project, request Request) error {
	for _, name := range request.ReadFirst {
		rel, inside := disk.Rel(project.Root, disk.Real(disk.OS{}, disk.Abs(request.Dir, name)))
		if !inside || rel == "" || !disk.Exists(disk.OS{}, disk.Abs(project.Root, rel)) {
			return fmt.Errorf("--read %s: there is no such file or folder inside %s", name, project.User.Short(project.Root))
		}
		r.add(rel, "named by you")
	}
	return nil
}

// addFromSession adds those of a session's files that are among the checkout's.
func (r *relatedFiles) addFromSession(past activity.SessionFiles, checkout []string) error {
	present := slices.DeleteFunc(past.Files, func(f activity.FileUse) bool { return !slices.Contains(checkout, f.Path.String()) })
	if len(present) == 0 {
		return fmt.Errorf("session %s, held in %s, read and edited no file that this checkout has", past.Session.Short, past.Session.Project)
	}
	for _, f := range present {
		why := fmt.Sprintf("%s and %s in session %s", text.Count(f.Edits, "edit"), text.Count(f.Reads, "read"), past.Session.Short)
		r.add(f.Path.String(), why)
	}
	return nil
}

// isRepositoryWide reports whether a task is of the kind that reaches every file that has its words.
func isRepositoryWide(task string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(task)), func(word string) bool {
		return text.Listed("rename replace migrate upgrade everywhere every all across throughout", strings.TrimFunc(word, unicode.IsPunct))
	})
}

// CheckGuards returns an error unless each value of --guard is one valid rule.
func CheckGuards(rules []string) error {
	for _, rule := range rules {
		source := policy.Rules{policy.NewRuleFile("--guard", rule)}
		if strings.ContainsFunc(rule, unicode.IsControl) || len(slices.Collect(source.All())) != 1 {
			return fmt.Errorf("--guard %q is not one rule; write it as a line of .gitignore, such as /web/", rule)
		}
		if problems := source.Problems(); len(problems) > 0 {
			return errors.New(strings.Replace(problems[0].Error(), ":1:", "", 1))
		}
	}
	return nil
}

// guardUnrelated adds a rule for the largest folders that hold none of the near files.
// Tests, documentation and hidden folders stay open, since most work reaches them.
func (r *Result) guardUnrelated(files, near []string) {
	open, named := map[string]bool{}, map[string]bool{}
	for _, file := range near {
		named[file] = true
		for at := file; at != "."; at = path.Dir(at) {
			open[at] = true
		}
	}
	sizes := map[string]int{}
	for _, file := range files {
		folder := ""
		for name := range strings.SplitSeq(path.Dir(file), "/") {
			folder = path.Join(folder, name)
			if name[0] == '.' || text.Listed(alwaysOpenFolders, name) || named[folder] {
				break
			}
			if !open[folder] {
				sizes[folder]++
				break
			}
		}
	}
	largestFirst := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
	for _, folder := range largestFirst {
		if sizes[folder] >= minGuarded && len(r.NeedsReason) < maxGuarded {
			rule := "/" + policy.Escape(folder) + "/"
			r.NeedsReason = append(r.NeedsReason, rule)
			r.Why[rule] = text.Count(sizes[folder], "file") + ", none close to the task"
		}
	}
}
