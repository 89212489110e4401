//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/tidwall/gjson"

	"enforce/internal/logtest"
)

func source(n, lines int) string {
	var code strings.Builder
	for i := range lines {
		fmt.Fprintf(&code, "\tif total%d, err := cart.Add(\"item-%d\", %d); err != nil { // \"as quoted\"\n", i, n, i*n)
	}
	return code.String()
}

// workday returns a session of about a megabyte, with reads, edits, searches and test runs in about the shares that real ones have.
func workday(r benchProject) *logtest.Session {
	s := logtest.New(r.ScratchProject, "00000000")
	for n := range 12 {
		name, code := fmt.Sprintf("src/cart%d.go", n), source(n, 100+30*(n%6))
		old, replacement := fmt.Sprintf("total%d,", n), fmt.Sprintf("sum%d,", n)
		s.Prompt(fmt.Sprintf("Rename the total in %s. Do not touch the tests.", name))
		s.Run("grep -rn total src | head -20", source(n, 20)).Read(name, code).Run("git status --short && git diff --stat", " M "+name)
		line := strings.Split(code, "\n")[n]
		s.Call("Edit", fields{"file_path": r.Path(name), "old_string": old, "new_string": replacement},
			"The file has been updated successfully.", fields{"toolUseResult": fields{
				"originalFile": code, "structuredPatch": []fields{
					{"newStart": n + 1, "lines": []string{"-" + line, "+" + strings.Replace(line, old, replacement, 1)}},
				},
			}})
		s.Fail("cd src && go test ./... 2>&1", "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: want 3\nFAIL\n").
			Create(fmt.Sprintf("src/new%d.go", n), source(n, 40))
		s.Run("cat >> NOTES.md <<'EOF'\n"+source(n, 3)+"EOF", "").Run("go test ./... 2>&1 | tail -40", buildLog(3000))
		r.Write(name, strings.Replace(code, old, replacement, 1))
	}
	return s
}

// fill writes copies of the workday, each with ids of its own, up to a size: as so many sessions, or as one.
func (r benchProject) fill(day string, size int, one bool) {
	r.Must(os.RemoveAll(r.Path("~/.claude")))
	r.Must(os.MkdirAll(r.Path("~/.claude/projects/shop"), 0o755))
	for n := range size / len(day) {
		id := fmt.Sprintf("%08d", n)
		log, name := strings.ReplaceAll(day, "_00000000", "_"+id), "00000000"
		if !one {
			log, name = strings.ReplaceAll(log, `"00000000-`, `"`+id+"-"), id
		}
		file, err := os.OpenFile(r.Path("~/.claude/projects/shop/"+name+"-0000-4000-8000-000000000000.jsonl"),
			os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		r.Must(err)
		_, err = file.WriteString(log)
		r.Must(err)
		r.Must(file.Close())
	}
}

// timeReports prints, for each command line, the median of three runs without the cache and of three with it.
func (r benchProject) timeReports(title string, commands ...string) {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "\n%s\tcold\trepeat\tpeak, cold\n", title)
	for _, command := range commands {
		args := strings.Fields(command)
		var cold, repeat []time.Duration
		for range 3 {
			r.Must(os.RemoveAll(r.Path("~/.cache")))
			first, took := r.spawn("", r.program("enforce"), args...)
			second, again := r.spawn("", r.program("enforce"), args...)
			cold, repeat = append(cold, took), append(repeat, again)
			if first != second || len(first) < 200 {
				r.T.Fatalf("%s printed %.300q, and then %.300q", command, first, second)
			}
		}
		r.Must(os.RemoveAll(r.Path("~/.cache")))
		fmt.Fprintf(w, "%s\t%.2f s\t%.2f s\t%.0f MB\n", command, median(cold).Seconds(), median(repeat).Seconds(),
			r.peakMB("", r.program("enforce"), args...))
	}
	r.Must(w.Flush())
}

// againstPeer runs a cold usage, ccusage and a plain read of the files in turn.
func (r benchProject) againstPeer() {
	peer := os.Getenv("CCUSAGE")
	if peer == "" {
		r.T.Fatal("CCUSAGE must name ccusage's native binary, as `make bench` has it")
	}
	logs, err := filepath.Glob(r.Path("~/.claude/projects/shop/*"))
	r.Must(err)
	ours, theirs := []string{"usage", "--all", "--json"}, []string{"claude", "daily", "--offline", "--json"}
	var times [3][]time.Duration
	for range 5 {
		r.Must(os.RemoveAll(r.Path("~/.cache")))
		got, a := r.spawn("", r.program("enforce"), ours...)
		want, b := r.spawn("", peer, theirs...)
		_, c := r.spawn("", "sh", append([]string{"-c", `cat "$@" >/dev/null`, "sh"}, logs...)...)
		times = [3][]time.Duration{append(times[0], a), append(times[1], b), append(times[2], c)}
		if gjson.Get(got, "totals.cache_read").Raw != gjson.Get(want, "totals.cacheReadTokens").Raw {
			r.T.Fatalf("the totals differ: %s and %s", gjson.Get(got, "totals"), gjson.Get(want, "totals"))
		}
	}
	r.Must(os.RemoveAll(r.Path("~/.cache")))
	fmt.Printf("cold usage %.2f s in %.0f MB; ccusage %.2f s in %.0f MB, %.1f times as long; cat %.2f s\n", median(times[0]).Seconds(),
		r.peakMB("", r.program("enforce"), ours...),
		median(times[1]).Seconds(), r.peakMB("", peer, theirs...), float64(median(times[1]))/float64(median(times[0])),
		median(times[2]).Seconds())
}

func BenchmarkWatchAndRepair(b *testing.B) {
	r := newBenchProject(b)
	day, watch := workday(r).Text(), "watch --json --since "+time.Now().AddDate(0, 0, -7).Format(time.DateOnly)
	r.fill(day, 200e6, false)
	r.timeReports(fmt.Sprintf("200 MB in %d sessions", 200_000_000/len(day)), "repair --json")
	r.fill(day, 200e6, true)
	r.timeReports("200 MB in one session", watch)
}

func BenchmarkReports(b *testing.B) {
	r := newBenchProject(b)
	day := workday(r).Text()
	for _, size := range []int{200e6, 2000e6} {
		r.fill(day, size, false)
		// These two print when their span begins, and only a date keeps that from moving with the clock.
		span := " --since " + time.Now().AddDate(0, 0, -7).Format(time.DateOnly)
		r.timeReports(fmt.Sprintf("%d MB in %d sessions", size/1e6, size/len(day)),
			"usage", "sessions", "blame src/cart3.go:4", "friction"+span, "backtest", "digest"+span, "rca", "changes", "receipt")
		r.againstPeer()
	}
	for _, size := range []int{20e6, 200e6} {
		r.fill(day, size, true)
		r.timeReports(fmt.Sprintf("%d MB in one session", size/1e6), "rca", "changes", "receipt", "backtest")
	}
}
