//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// browser is a tab of headless Chromium, which can reach nothing but 127.0.0.1.
type browser struct {
	t   *testing.T
	ctx context.Context

	mutex sync.Mutex
	// faults are the browser's complaints, and the requests for anything but a page.
	faults []string
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("%v; install Chromium, or name it in CHROMIUM", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	// The defaults switch off background networking and sync, and the sandbox only for root.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.NoInheritEnv, chromedp.Env("HOME="+t.TempDir(), "PATH="+os.Getenv("PATH")),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	t.Cleanup(cancel)
	b := &browser{t: t}
	b.ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b.must(chromedp.Listen(b.ctx, b.recordEvent))
	t.Cleanup(func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		for _, fault := range b.faults {
			t.Error(fault)
		}
	})
	return b
}

func (b *browser) recordEvent(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch e := event.(type) {
	case *log.EventEntryAdded:
		b.faults = append(b.faults, "the browser says: "+e.Entry.Text)
	case *network.EventRequestWillBeSent:
		if e.Type != network.ResourceTypeDocument && !strings.HasPrefix(e.Request.URL, "data:") {
			b.faults = append(b.faults, "a page asked for "+e.Request.URL)
		}
	}
}

func (b *browser) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.must(chromedp.Do(b.ctx, steps...))
}

// prefer chooses the light or the dark scheme, as the user's system would.
func (b *browser) prefer(scheme string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	b.must(err)
}

// ask evaluates an expression in the page.
func ask[T any](b *browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	b.must(err)
	return value
}

// crawl opens a page and every other that it leads to, and calls visit with the kind of each: "index" or "timeline", say.
func (b *browser) crawl(start string, visit func(kind string)) {
	b.t.Helper()
	seen := map[string]bool{start: true}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		b.do(chromedp.Navigate(queue[0]))
		visit(ask[string](b, `location.pathname.split("/").pop().split(/[-.]/)[0] || "index"`))
		for _, link := range ask[[]string](b, `[...document.links].map(a => a.href.split("#")[0])`) {
			if !seen[link] {
				seen[link], queue = true, append(queue, link)
			}
		}
	}
}
