//go:build unix

package bench

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// timePages prints how long the URL, the first page and all the reading take without the cache,
// and then for each page a visit and the median of five more.
func (r benchProject) timePages(title string) {
	r.Must(os.RemoveAll(r.Path("~/.cache")))
	began := time.Now()
	base := r.Serve(r.program("enforce"))
	url := time.Since(began)
	r.Fetch(base)
	first := time.Since(began)
	r.Fetch(base + "sessions.html")
	r.Fetch(base + "files.html")
	fmt.Printf("\n%s: the URL in %.2f s, the first page in %.1f s, all read in %.1f s\n", title, url.Seconds(), first.Seconds(),
		time.Since(began).Seconds())
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "page\tfirst\trepeat\tsize")
	visit := func(name string) (body string) {
		var times []time.Duration
		for range 6 {
			began := time.Now()
			status, _, page := r.Fetch(base + name)
			times, body = append(times, time.Since(began)), page
			if status != http.StatusOK {
				r.T.Fatalf("%s: %d", name, status)
			}
		}
		kind, _, _ := strings.Cut(strings.TrimSuffix(name, ".html"), "-")
		fmt.Fprintf(w, "%s\t%d ms\t%d ms\t%d KB\n", kind, times[0].Milliseconds(), median(times[1:]).Milliseconds(), len(body)>>10)
		return body
	}
	visit("index.html")
	session := regexp.MustCompile(`href="session(-\w+.html)`).FindStringSubmatch(visit("sessions.html"))[1]
	for _, name := range []string{"session" + session, "timeline" + session, "diffs" + session, "friction.html", "decisions.html"} {
		visit(name)
	}
	visit(regexp.MustCompile(`file-\w+.html`).FindString(visit("files.html")))
	r.Must(w.Flush())
	out, took := r.spawn("", r.program("enforce"), "serve", "--export", r.T.TempDir())
	written, _, _ := strings.Cut(out, ".")
	fmt.Printf("--export: %s in %.1f s\n", written, took.Seconds())
}

func BenchmarkDashboard(b *testing.B) {
	r := newBenchProject(b)
	day := workday(r).Text()
	for _, size := range []int{200e6, 2000e6} {
		r.fill(day, size, false)
		r.timePages(fmt.Sprintf("%d MB in %d sessions", size/1e6, size/len(day)))
	}
	r.fill(day, 20e6, true)
	r.timePages("20 MB in one session")
}
