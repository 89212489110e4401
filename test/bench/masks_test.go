//go:build unix

package bench

import (
	"fmt"
	"go/build"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/privacy"
)

const plantedPassword = "plum-Otter-7731-velvet"

// envFile returns one with so many made-up secrets, of which the first is [plantedPassword].
func envFile(secrets int) string {
	draw := rand.New(rand.NewPCG(1, uint64(secrets)))
	content := "PORT=3000\nDB_PASSWORD=" + plantedPassword + "\n"
	for n := range secrets - 1 {
		content += fmt.Sprintf("SERVICE%d_TOKEN=%016x%016x\n", n, draw.Uint64(), draw.Uint64())
	}
	return content
}

// goSource returns real code and comments: those of a part of Go's own library.
func (r benchProject) goSource(packages string) string {
	files, err := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", packages, "*.go"))
	r.Must(err)
	var all strings.Builder
	for _, file := range files {
		all.WriteString(r.Read(file))
	}
	return all.String()
}

func BenchmarkMasking(b *testing.B) {
	r := benchProject{hooktest.New(b)}
	texts := [][2]string{
		{"source", r.goSource("net/*") + r.goSource("go/*")}, {"source about keys and passwords", r.goSource("crypto/*")},
		{"a build log", buildLog(4 << 20)}, {"JSON with checksums", strings.Repeat(hooktest.LargeContent(), 25)},
	}
	fmt.Println()
	for _, secrets := range []int{20, 2000} {
		r.Write(".env", envFile(secrets))
		scrubber := r.Scrubber()
		for _, text := range texts {
			var times []time.Duration
			input := text[1] + plantedPassword
			for range 15 {
				began := time.Now()
				masked := scrubber.Mask(input)
				times = append(times, time.Since(began))
				if !strings.HasSuffix(masked, privacy.MaskStart+"DB_PASSWORD]") {
					b.Fatal("the value is not masked")
				}
			}
			fmt.Printf("masking %s, %d known values: %.0f MB/s\n", text[0], secrets, float64(len(text[1]))/1e6/median(times).Seconds())
		}
	}
}

func (r benchProject) resultCalls() []preparedCall {
	source := r.goSource("net/http")[:10<<10]
	return r.forClaude([]hookCall{
		{"10 KB from a command", "PostToolUse", hooktest.Bash("./report {n}").Printed(source), ""},
		{"10 KB with a secret", "PostToolUse", hooktest.Bash("./report {n}").Printed(source + plantedPassword), "DB_PASSWORD]"},
		{"a 10 KB read", "PostToolUse", r.read("r{n}.go").With("tool_response", fields{"file": fields{"content": source}}), ""},
		{"prompt", "UserPromptSubmit", fields{"prompt": "Fix total {n}."}, ""},
	})
}

func BenchmarkMasksInASmallProject(b *testing.B) {
	r := newBenchProject(b)
	r.Write(".env", envFile(20))
	r.compareWithEmpty(r.resultCalls())
}

func BenchmarkMasksIn100000Files(b *testing.B) {
	r := newBenchProject(b)
	r.plant("packages")
	r.Write("packages/service99/module4999/.env", envFile(20))
	calls := r.resultCalls()
	once := func(title string) {
		out, took := r.spawn(calls[1].input, r.program("enforce-posttooluse"))
		if !strings.Contains(out, calls[1].answer) {
			b.Fatal(out)
		}
		fmt.Printf("\n100,000 files in 5,000 folders, %s: %.1f ms", title, took.Seconds()*1000)
	}
	once("the first call")
	time.Sleep(time.Second)
	once("the second")
	longAgo := time.Now().Add(-time.Hour)
	r.Must(os.Chtimes(r.Project().StateDir+"/watched", longAgo, longAgo))
	once("a call that checks every folder")
	r.compareWithEmpty(calls)
}
