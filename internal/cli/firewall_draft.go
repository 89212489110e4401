package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"enforce/internal/disk"
	"enforce/internal/pack"
	"enforce/internal/report"
	"enforce/internal/report/activity"
	"enforce/internal/text"
	"enforce/policy"
)

const (
	taskLife = 8 * time.Hour
	// Of the files that bear on a task, firstFiles are to be read first, and nearFiles keep their folders open.
	firstFiles = 8
	nearFiles  = 40
	// A folder of fewer than minGuarded files is not worth the turn that a reason costs.
	minGuarded = 8
	maxGuarded = 12

	openFolders = "test tests __tests__ spec e2e testdata fixtures doc docs"
)

// draftTask works out a task's two lists from the repository, a past session and the user's flags.
func (a *app) draftTask(ctx context.Context, project *policy.Project, r *taskRequest) (*taskReport, error) {
	made := &taskReport{why: map[string]string{}, Task: &policy.Task{
		Format: policy.TaskFormat, Text: r.text, Expires: time.Now().Add(cmp.Or(r.span, taskLife)).Truncate(time.Second),
		ReadFirst: []string{}, NeedsReason: append([]string{}, r.guard...),
	}}
	if err := checkGuards(r.guard); err != nil {
		return nil, err
	}
	var near []string // the most important first
	add := func(file, why string) {
		if _, listed := made.why[file]; !listed {
			near, made.why[file] = append(near, file), why
		}
	}
	for _, name := range r.read {
		rel, inside := disk.Rel(project.Root, disk.Real(disk.OS{}, disk.Abs(a.dir, name)))
		if !inside || rel == "" || !disk.Exists(disk.OS{}, disk.Abs(project.Root, rel)) {
			return nil, fmt.Errorf("--read %s: there is no such file or folder inside %s", name, project.User.Short(project.Root))
		}
		add(rel, "named by you")
	}
	named := len(near)
	repo, err := pack.Open(ctx, project)
	if err != nil {
		return nil, err
	}
	files := repo.Paths()
	if r.from != "" {
		past, err := a.footprint(r.from)
		if err != nil {
			return nil, err
		}
		past.Files = slices.DeleteFunc(past.Files, func(f activity.FileUse) bool { return !slices.Contains(files, f.Path.String()) })
		if len(past.Files) == 0 {
			return nil, fmt.Errorf("session %s, held in %s, read and edited no file that this checkout has", past.Session.Short, past.Session.Project)
		}
		for _, f := range past.Files {
			why := fmt.Sprintf("%s and %s in session %s", text.Count(f.Edits, "edit"), text.Count(f.Reads, "read"), past.Session.Short)
			add(f.Path.String(), why)
		}
		made.Text = cmp.Or(made.Text, past.Request.String(), "Continue session "+past.Session.Short.String())
	}
	ranked := repo.Rank(ctx, made.Text)
	if !sweeps(made.Text) {
		ranked = ranked[:min(len(ranked), nearFiles)]
	}
	for _, e := range ranked {
		add(e.Path, e.Why())
	}
	made.ReadFirst = append(made.ReadFirst, near[:min(len(near), max(named, firstFiles))]...)
	switch {
	case len(r.guard) > 0: // the user's rule outranks a guess
		made.ReadFirst = slices.DeleteFunc(made.ReadFirst, func(file string) bool {
			_, guarded := (&policy.Task{NeedsReason: r.guard}).RuleNeedingReason(file, disk.FoldsCase(project.Root))
			return guarded && !slices.Contains(near[:named], file)
		})
	case len(near) == 0:
		made.Notes = append(made.Notes, "No file matches the task's words, so nothing needs a reason. Use words from the code, or --read and --guard.")
	default:
		made.guardUnrelated(files, near)
		if len(made.NeedsReason) == 0 {
			made.Notes = append(made.Notes, "No sizeable folder is clearly apart from the task, so nothing needs a reason. Name one with --guard.")
		}
	}
	return made, nil
}

// sweeps reports whether a task is of the kind that reaches every file that has its words.
func sweeps(task string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(task)), func(word string) bool {
		return text.Listed("rename replace migrate upgrade everywhere every all across throughout", strings.TrimFunc(word, unicode.IsPunct))
	})
}

func checkGuards(rules []string) error {
	for _, rule := range rules {
		source := policy.Rules{policy.NewRuleFile("--guard", rule)}
		if strings.ContainsFunc(rule, unicode.IsControl) || len(slices.Collect(source.All())) != 1 {
			return usageError(fmt.Sprintf("--guard %q is not one rule; write it as a line of .gitignore, such as /web/", rule))
		}
		if problems := source.Problems(); len(problems) > 0 {
			return usageError(strings.Replace(problems[0].Error(), ":1:", "", 1))
		}
	}
	return nil
}

func (a *app) footprint(id string) (activity.SessionFiles, error) {
	return fromLogs(a, &reporting{}, func(q report.Query) (activity.SessionFiles, error) {
		s, err := q.Session(strings.TrimSpace(id))
		if err != nil {
			return activity.SessionFiles{}, err
		}
		return activity.FilesOf(q, s), nil
	})
}

// guardUnrelated adds a rule for the largest folders that hold none of the near files.
// Tests, documentation and hidden folders stay open, since most work reaches them.
func (r *taskReport) guardUnrelated(files, near []string) {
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
			if name[0] == '.' || text.Listed(openFolders, name) || named[folder] {
				break
			}
			if !open[folder] {
				sizes[folder]++
				break
			}
		}
	}
	for _, folder := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) }) {
		if rule := "/" + policy.Escape(folder) + "/"; sizes[folder] >= minGuarded && len(r.NeedsReason) < maxGuarded {
			r.NeedsReason, r.why[rule] = append(r.NeedsReason, rule), text.Count(sizes[folder], "file")+", none close to the task"
		}
	}
}
