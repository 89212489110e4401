//go:build e2e

package e2e

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// markup would add an element of the class "live", and load something, from wherever it was not shown as text.
const markup = `"></title></style><img class=live src=x.png><script class=live>document.title=1</script>`

func TestDashboardShowsMarkupAsText(t *testing.T) {
	s := newShop(t)
	const file = `src/"><b class=live>.html`
	for _, version := range []string{"1", "2"} { // what comes up twice is friction
		steps := []*step{
			s.write(file+version, markup+"\n<a class=live href=javascript:alert(1)>"+strings.Repeat("wide", 200)+"</a>\n"),
			bash("echo 'error: " + markup + "'; exit 1"), bash(`cat '<b class=live>/.env'`),
		}
		s.play(turn{"Show " + markup, steps})
	}
	s.enforce("serve", "--export", s.Path("~/pages"))
	b := newBrowser(t)
	b.do(chromedp.EmulateViewport(360, 700))
	for _, start := range []string{s.Serve(bin + "/enforce"), (&url.URL{Scheme: "file", Path: s.Path("~/pages/index.html")}).String()} {
		want := map[string]string{
			"index": "By cause", "sessions": markup, "session": "error: " + markup, "timeline": "echo 'error: " + markup,
			"diffs": "<a class=live href=javascript:",
			"files": "<b class=live>.html1", "file": "<a class=live href=javascript:", "friction": markup, "decisions": "<b class=live>/.env",
		}
		visited := map[string]bool{}
		b.crawl(start, func(kind string) {
			visited[kind] = true
			s.contains(ask[string](b, `document.querySelector("main").innerText`), want[kind])
			for fault, expression := range map[string]string{
				"an element from the log":    `!!document.querySelector(".live, script, img")`,
				"a title from the log":       `!document.title.endsWith(" · enforce")`,
				"no style":                   `getComputedStyle(document.body).marginTop != "0px"`,
				"more width than the window": `document.documentElement.scrollWidth > innerWidth`,
				"a referrer":                 `document.referrer != ""`,
			} {
				if ask[bool](b, expression) {
					t.Errorf("the %s page under %s has %s", kind, start, fault)
				}
			}
		})
		if len(visited) != len(want) {
			t.Errorf("from %s, only these were reached: %v", start, visited)
		}
	}
}

func TestDashboardByKeyboardInBothSchemes(t *testing.T) {
	t.Parallel()
	shop := sampleShop(t)
	b := newBrowser(t)
	b.do(chromedp.EmulateViewport(1200, 800), chromedp.Navigate(shop.Serve(bin+"/enforce")))
	expect := func(what, expression string) {
		t.Helper()
		if !ask[bool](b, expression) {
			t.Fatalf("%s: not so at %s", what, ask[string](b, `document.title + ", on " + document.activeElement.outerHTML.slice(0, 200)`))
		}
	}
	tabTo := func(selector string) {
		t.Helper()
		for range 30 {
			b.do(chromedp.KeyEvent(kb.Tab))
			expect("the focus has a ring", `getComputedStyle(document.activeElement).outline.includes("solid 2px")`)
			if ask[bool](b, "document.activeElement.matches(`"+selector+"`)") {
				return
			}
		}
		t.Fatalf("Tab does not reach %s", selector)
	}
	follow := func(selector, title string) {
		t.Helper()
		tabTo(selector)
		_, err := chromedp.RunResponse(b.ctx, chromedp.KeyEvent(kb.Enter))
		b.must(err)
		expect("it leads to "+title+", and tells it no address", `document.title.startsWith("`+title+`") && document.referrer == ""`)
	}

	const brightness = `(c => c.match(/\d+/g).slice(0, 3).reduce((a, b) => a + +b, 0) / 3)`
	const page, ink = brightness + `(getComputedStyle(document.body).backgroundColor)`, brightness + `(getComputedStyle(document.body).color)`
	b.prefer("dark")
	expect("the page is dark", page+" < 50 && "+ink+" > 200")
	b.prefer("light")
	expect("the page is light", page+" > 200 && "+ink+" < 50")

	b.do(chromedp.KeyEvent(kb.Tab))
	expect("the skip link comes first, and shows", `document.activeElement.matches(".skip") && document.activeElement.offsetWidth > 50`)
	b.do(chromedp.KeyEvent(kb.Enter))
	expect("it skips to the content", `document.activeElement.matches("main")`)
	tabTo("summary")
	b.do(chromedp.KeyEvent(kb.Enter))
	expect("the chart's table unfolds", `document.querySelector("details td").checkVisibility()`)
	at := ask[[2]float64](b, `(r => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector(".block").getBoundingClientRect())`)
	b.do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
	expect("a column that is pointed at gives its figure", `[...document.querySelectorAll(".readout")]
		.filter(r => getComputedStyle(r).display != "none" && r.textContent.includes("$")).length == 1`)

	b.do(chromedp.Navigate(ask[string](b, `new URL("sessions.html", location).href`)))
	follow("td a", "Overview of session")
	expect("the context's growth is drawn", `document.querySelector("path.line").getBoundingClientRect().width > 800`)
	tabTo("summary")
	b.do(chromedp.KeyEvent(kb.Enter))
	expect("its figures unfold", `document.querySelector(".steps td").checkVisibility()`)
	b.do(chromedp.Reload())
	follow("[href^=timeline]", "Timeline of session")
	follow("[href^=diffs]", "Diffs of session")
	follow("[href^=files]", "Files")
	follow(".tree a", "cart.go")
	expect("its lines are blamed", `!!document.querySelector(".owned .who a")`)
}
