package dashboard

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"enforce/internal/parallel"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/hooklog"
)

// signature is the first line of an exported page. It has the page's name, so that a copy under another is the user's.
func signature(name string) string { return "<!-- enforce dashboard, format 1: " + name + " -->\n" }

// Exported is what [Export] wrote.
type Exported struct {
	// Index is the page to open.
	Index privacy.Text `json:"index"`
	Pages int          `json:"pages"`
	// Removed counts the pages of an earlier export that this one no longer has.
	Removed int `json:"removed"`
}

// stagePrefix starts the name of the hidden folder that has an export's pages until all are made.
const stagePrefix = ".enforce-export-"

// exporter is an export in progress.
type exporter struct {
	site            *site
	renderer        renderer
	dir, stagingDir string
	// earlier has the pages of an earlier export, and foreign what else is in the folder.
	earlier, foreign map[string]bool
}

// Export writes every page into a folder that is new, is empty or holds an earlier export.
// Nothing there changes until all the pages are made.
func Export(ctx context.Context, q report.Query, log func() (hooklog.StoredLog, error), dir string) (_ Exported, err error) {
	e := &exporter{renderer: newRenderer(), dir: dir, earlier: map[string]bool{}, foreign: map[string]bool{}}
	if err := e.prepareFolder(); err != nil {
		return Exported{}, err
	}
	e.stagingDir, err = os.MkdirTemp(dir, stagePrefix)
	if err != nil {
		return Exported{}, fmt.Errorf("write in the export's folder: %w", err)
	}
	defer os.RemoveAll(e.stagingDir)
	e.site = newSite(q.WithOwnRequests(q.Sessions()), log, new(scanLocks))
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	// A report on many sessions touches each of them, so these go one at a time, and before the rest.
	var tops []string
	for _, section := range sections() {
		tops = append(tops, section.stem)
	}
	for _, o := range orders()[1:] {
		tops = append(tops, o.stem)
	}
	e.writeAll(ctx, tops, fail)
	e.writeRest(ctx, fail)
	if err := context.Cause(ctx); err != nil {
		return Exported{}, fmt.Errorf("nothing was exported: %w", err)
	}
	return e.publish()
}

// publish moves the pages into place, and removes those of the earlier export that are left.
func (e *exporter) publish() (Exported, error) {
	pages, err := os.ReadDir(e.stagingDir)
	if err != nil {
		return Exported{}, fmt.Errorf("list the new pages: %w", err)
	}
	for _, page := range pages {
		if err := os.Rename(filepath.Join(e.stagingDir, page.Name()), filepath.Join(e.dir, page.Name())); err != nil {
			return Exported{}, fmt.Errorf("put a page in place: %w", err)
		}
		delete(e.earlier, page.Name())
	}
	for name := range e.earlier {
		if err := os.Remove(filepath.Join(e.dir, name)); err != nil {
			return Exported{}, fmt.Errorf("remove a page of the earlier export: %w", err)
		}
	}
	index := e.site.q.Secrets().Scrub(filepath.Join(e.dir, pageName("index", 1)))
	return Exported{index, len(pages), len(e.earlier)}, nil
}

// writeRest writes the pages of the sessions and the files side by side, and tells of its progress by the size of the logs.
func (e *exporter) writeRest(ctx context.Context, fail context.CancelCauseFunc) {
	type job struct {
		stems []string
		size  int64
	}
	var jobs []job
	var total int64
	for key := range e.site.written().byKey {
		jobs = append(jobs, job{stems: []string{"file-" + key}})
	}
	for key, m := range e.site.sessions().byKey {
		j := job{size: m.session.Size}
		for _, tab := range sessionTabs() { // one session's reports must go in turn
			j.stems = append(j.stems, tab.stem+"-"+key)
		}
		jobs = append(jobs, j)
		total += j.size
	}
	h := e.site.q.History
	progress := h.Progress
	count := h.ProgressCounter(total)
	h.Progress = nil // or each large session would tell of its own
	parallel.For(len(jobs), func(i int) {
		e.writeAll(ctx, jobs[i].stems, fail)
		count(jobs[i].size)
	})
	h.Progress = progress
}

// prepareFolder makes the folder, or sorts what is in it into ours and the user's.
func (e *exporter) prepareFolder() error {
	if err := os.MkdirAll(e.dir, 0o700); err != nil {
		return fmt.Errorf("make the export's folder: %w", err)
	}
	entries, err := os.ReadDir(e.dir)
	if err != nil {
		return fmt.Errorf("read the export's folder: %w", err)
	}
	example := ""
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case entry.Type().IsRegular() && e.hasSignature(name):
			e.earlier[name] = true
		case entry.IsDir() && strings.HasPrefix(name, stagePrefix):
			if err := os.RemoveAll(filepath.Join(e.dir, name)); err != nil {
				return fmt.Errorf("remove what a killed export left: %w", err)
			}
		default:
			e.foreign[strings.ToLower(name)] = true
			if !strings.HasPrefix(name, ".") {
				example = name
			}
		}
	}
	if example != "" && len(e.earlier) == 0 {
		return fmt.Errorf("%s holds other files, such as %s; export into a new or empty folder", e.dir, example)
	}
	return nil
}

func (e *exporter) hasSignature(name string) bool {
	file, err := os.Open(filepath.Join(e.dir, name))
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(signature(name)))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == signature(name)
}

// write saves each page of a view.
func (e *exporter) write(ctx context.Context, stem string) error {
	v, err := e.site.open(ctx, stem)
	if err != nil {
		return err
	}
	for n := 1; n <= v.pages; n++ {
		name := pageName(stem, n)
		if e.foreign[name] {
			return fmt.Errorf("%s was not written by enforce, so it is left alone; move it, or export into another folder",
				filepath.Join(e.dir, name))
		}
		page, err := e.renderer.render(e.site, v, stem, n)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(e.stagingDir, name), append([]byte(signature(name)), page...), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// writeAll writes some views in turn, and ends the export if one fails.
func (e *exporter) writeAll(ctx context.Context, stems []string, fail context.CancelCauseFunc) {
	for _, stem := range stems {
		if ctx.Err() != nil {
			return
		}
		if err := e.write(ctx, stem); err != nil {
			fail(err)
		}
	}
}
