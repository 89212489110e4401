package dashboard

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/report"
)

//go:embed assets/*.html
var markup embed.FS

//go:embed assets/style.css
var style string

// maxNotes is how many of a report's notes and unreadable logs a page lists.
const maxNotes = 10

// maxNote is how much of an error a page shows.
const maxNote = 1000

// contentPolicy is a page's Content-Security-Policy.
type contentPolicy string

// The policy's words before and after the style sheet's hash.
const (
	policyStart contentPolicy = "default-src 'none'; style-src 'sha256-"
	policyEnd   contentPolicy = "'; img-src data:; base-uri 'none'; form-action 'none'"
)

// renderer turns views into pages. Making one parses the templates, which no other verb should wait for.
type renderer struct {
	templates *template.Template
	// policy lets a page have its own style sheet and icon, and nothing else.
	policy contentPolicy
}

func newRenderer() renderer {
	sum := sha256.Sum256([]byte(style))
	return renderer{
		template.Must(template.New("").Funcs(formats()).ParseFS(markup, "assets/*.html")),
		policyStart + contentPolicy(base64.StdEncoding.EncodeToString(sum[:])) + policyEnd,
	}
}

// pageFrame is what every page has around its content.
type pageFrame struct {
	Title, Scope privacy.Text
	Policy       contentPolicy
	// Place says which of several pages it is.
	Place           privacy.Text
	Style           template.CSS
	Sections, Pager []link
	Content         template.HTML
	Notes           []privacy.Text
	Next            privacy.Text
	Now             time.Time
}

func (r renderer) render(s *site, v pagedView, stem string, page int) ([]byte, error) {
	var content, out bytes.Buffer
	if err := r.templates.ExecuteTemplate(&content, v.template, v.data(page)); err != nil {
		return nil, fmt.Errorf("draw %s: %w", pageName(stem, page), err)
	}
	f := pageFrame{
		Title: v.title, Policy: r.policy, Scope: scope(s.q), Style: template.CSS(style), Pager: pager(stem, page, v.pages),
		Content: template.HTML(content.String()), Notes: v.footer.Caveats(), Next: v.footer.Next, Now: s.now,
	}
	if v.pages > 1 {
		f.Place = privacy.Sprintf("page %d of %d", page, v.pages)
	}
	for _, section := range sections() {
		f.Sections = append(f.Sections, link{section.name, pageLink(section.stem, 1), section.stem == v.section})
	}
	for _, problem := range s.q.History.Problems() {
		f.Notes = append(slices.Clip(f.Notes), s.q.Secrets().Line(problem.Error(), maxNote))
	}
	if more := len(f.Notes) - maxNotes; more > 0 {
		f.Notes = append(f.Notes[:maxNotes:maxNotes], "And "+privacy.Count(more, "more note")+".")
	}
	err := r.templates.ExecuteTemplate(&out, "frame", f)
	return out.Bytes(), err
}

// scope says which sessions the pages cover.
func scope(q report.Query) privacy.Text {
	var covered privacy.Text = "All projects"
	if !q.All {
		covered = q.ProjectName(q.Project)
	}
	for _, agent := range q.Agents {
		covered += " · " + agent
	}
	if q.Since.IsZero() {
		return covered + " · all time"
	}
	return covered + " · since " + report.Minute(q.Since)
}

// pager leads to the first and last pages, and to those around this one.
func pager(stem string, page, pages int) []link {
	if pages < 2 {
		return nil
	}
	var links []link
	if page > 1 {
		links = append(links, link{Text: "Previous", Href: pageLink(stem, page-1)})
	}
	for n := 1; n <= pages; n++ {
		switch distance := max(n-page, page-n); {
		case n == 1 || n == pages || distance <= 2:
			links = append(links, link{privacy.Sprintf("%d", n), pageLink(stem, n), n == page})
		case distance == 3:
			links = append(links, link{Text: "…"})
		}
	}
	if page < pages {
		links = append(links, link{Text: "Next", Href: pageLink(stem, page+1)})
	}
	return links
}

// notice is a page that says only why there is nothing else.
func notice(title, message privacy.Text) pagedView {
	return pagedView{title: title, template: "notice", pages: 1, data: onePage([2]privacy.Text{title, message})}
}
