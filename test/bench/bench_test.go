//go:build unix

// Package bench measures the installed executables as whole processes.
// docs/performance.md has the method and the figures.
package bench

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/hooktest"
	"enforce/policy"
)

type fields = hooktest.Fields

// benchProject is a project with enforce installed, and the baseline programs beside it.
type benchProject struct{ *hooktest.ScratchProject }

func newBenchProject(b *testing.B) benchProject {
	b.Helper()
	bin := b.TempDir()
	if err := hooktest.Build(b.Context(), bin, "./testdata/empty", "./testdata/drain", "./testdata/peak"); err != nil {
		b.Fatal(err)
	}
	r := benchProject{hooktest.New(b)}
	r.Run(bin+"/enforce", "install")
	for _, name := range []string{"empty", "drain", "peak"} {
		// Copied as the installer copies, because how a file was written changes how fast it maps.
		r.Must(disk.Replace(r.program(name), []byte(r.Read(bin+"/"+name)), 0o755))
	}
	return r
}

func (r benchProject) program(name string) string { return r.Path("~/" + policy.BinDir + "/" + name) }

// spawn runs a program with the input in a file, and returns its output and how long it took.
func (r benchProject) spawn(input, program string, args ...string) (string, time.Duration) {
	r.Write("~/in", input)
	stdin, err := os.Open(r.Path("~/in"))
	r.Must(err)
	defer stdin.Close()
	stdout, err := os.Create(r.Path("~/out"))
	r.Must(err)
	defer stdout.Close()
	cmd := r.Command(program, args...)
	cmd.Stdin, cmd.Stdout = stdin, stdout
	began := time.Now()
	r.Must(cmd.Run())
	took := time.Since(began)
	return r.Read("~/out"), took
}

func (r benchProject) peakMB(input, program string, args ...string) float64 {
	out, _ := r.spawn(input, r.program("peak"), append([]string{program}, args...)...)
	kb, err := strconv.Atoi(out)
	r.Must(err)
	return float64(kb) / 1024
}

// hookCall is one case. "{n}" in its fields changes each round, so that no call repeats another.
type hookCall struct {
	name, event string
	fields      fields
	// answer is part of the right output; "" for silence.
	answer string
}

// preparedCall is a call as it is run.
type preparedCall struct {
	name, answer, input string
	hook                agent.Hook
}

func (r benchProject) forClaude(calls []hookCall) (prepared []preparedCall) {
	for _, c := range calls {
		prepared = append(prepared, preparedCall{
			c.event + ": " + c.name, c.answer, r.Payload(c.event, c.fields), agent.Named(agents.For("").Hooks(), c.event),
		})
	}
	return prepared
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// compareWithEmpty runs the calls and the empty program in turn, and prints their medians.
func (r benchProject) compareWithEmpty(calls []preparedCall) {
	const rounds = 400
	times := make([][]time.Duration, len(calls)+1)
	input := func(c preparedCall, n int) string { return strings.ReplaceAll(c.input, "{n}", strconv.Itoa(n)) }
	for n := range rounds {
		_, took := r.spawn(input(calls[0], n), r.program("empty"))
		times[len(calls)] = append(times[len(calls)], took)
		for i, c := range calls {
			out, took := r.spawn(input(c, n), r.program(c.hook.Program()), strings.Fields(c.hook.Agent)...)
			times[i] = append(times[i], took)
			if !strings.Contains(out, c.answer) || c.answer == "" && out != "" {
				r.T.Fatalf("%s answered %.300q", c.name, out)
			}
		}
	}
	floor := median(times[len(calls)])
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "\n%s\tmedian\tx empty\tpeak\n", r.T.Name())
	row := func(name string, took time.Duration, peak float64) {
		fmt.Fprintf(w, "%s\t%.2f ms\t%.2f\t%.1f MB\n", name, took.Seconds()*1e3, float64(took)/float64(floor), peak)
	}
	row("empty Go program", floor, r.peakMB("", r.program("empty")))
	for i, c := range calls {
		row(c.name, median(times[i]), r.peakMB(input(c, rounds), r.program(c.hook.Program()), strings.Fields(c.hook.Agent)...))
	}
	r.Must(w.Flush())
	r.NoFaults()
}

// timeVerb prints the medians of seven runs, each of which must say what is wanted.
func (r benchProject) timeVerb(title, want string, args ...string) {
	var wall, cpu []time.Duration
	for range 7 {
		cmd, began := r.Command(r.program("enforce"), args...), time.Now()
		out, err := cmd.Output()
		r.Must(err)
		wall, cpu = append(wall, time.Since(began)), append(cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		if !strings.Contains(string(out), want) {
			r.T.Fatalf("%s: printed %s", title, out)
		}
	}
	fmt.Printf("%s: %.2f s, %.2f s of CPU\n", title, median(wall).Seconds(), median(cpu).Seconds())
}
