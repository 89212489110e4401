//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

var picture = flag.String("picture", "", "write the README's picture of the dashboard to this `file`")

// sampleShop is a project with four weeks of made-up sessions, the same each time.
func sampleShop(t *testing.T) *hooktest.ScratchProject {
	shop, dice := hooktest.New(t), rand.New(rand.NewPCG(1, 2))
	shop.Root, shop.Env["TZ"] = shop.Path("~/code/shop"), "UTC"
	shop.Write(".git/HEAD", "ref: refs/heads/main\n")
	files := map[string]string{}
	for day := range 26 {
		for n := range [...]int{2, 3, 2, 3, 2, 1, 0}[day%7] {
			s := logtest.New(shop, fmt.Sprintf("%08x", dice.Uint32()))
			s.Now = time.Date(2026, 11, 2+day, 9+3*n, dice.IntN(60), 0, 0, time.UTC)
			sampleSession(s, dice, files)
		}
	}
	shop.WriteAll(files)
	return shop
}

func sampleSession(s *logtest.Session, dice *rand.Rand, files map[string]string) {
	filler := func(line string, kb int) string { return strings.Repeat(line+"\n", kb<<10/len(line)) }
	model := [...]string{"claude-opus-4-6", "claude-opus-4-6", "claude-sonnet-4-6", "claude-sonnet-4-6", "claude-haiku-4-5"}[dice.IntN(5)]
	next := func() *logtest.Session {
		s.Next = logtest.Fields{"message.model": model}
		return s
	}
	for turn := range 2 + dice.IntN(5) {
		part := [...]string{"cart", "checkout", "prices", "stock"}[dice.IntN(4)]
		name := "src/" + part + ".go"
		function := fmt.Sprintf("func rule%d(total int) int {\n\treturn total * %d / 100\n}\n", dice.IntN(1000), 50+dice.IntN(50))
		requests := []string{"Add a discount to %s.", "Fix the rounding in %s.", "Apply the tax in %s.", "Refactor %s.",
			"Make the tests of %s pass."}
		s.Prompt(fmt.Sprintf(requests[dice.IntN(len(requests))], part))
		if turn > 0 && dice.IntN(5) == 0 { // after a break, the whole context is written again
			s.Now = s.Now.Add(20 * time.Minute)
			next().Next["message.usage.cache_read_input_tokens"] = 0
			s.Next["message.usage.cache_creation_input_tokens"] = s.Context + 200
			s.Run("git status --short", " M "+name)
		}
		for range 3 + dice.IntN(4) {
			next().Run("grep -rn Total src", filler(name+":12: total := Total(items)", 1+dice.IntN(6)))
		}
		switch dice.IntN(6) {
		case 0:
			next().Read("package-lock.json", filler(`    "resolved": "left-pad-1.3.0.tgz",`, 30))
		case 1:
			next().Read("src/orders.go", filler("\torders = append(orders, order)", 40))
		case 2:
			next().Run("go test -v ./...", filler("=== RUN   TestTotal", 24))
		case 3:
			for range 3 {
				next().Fail("make lint", "make: golangci-lint: command not found")
			}
		}
		if old := files[name]; old == "" {
			files[name] = "package shop\n\n" + function
			next().Create(name, files[name])
		} else {
			files[name] = strings.Replace(old, "package shop\n", "package shop\n\n"+function, 1)
			next().Edit(name, "package shop\n", "package shop\n\n"+function)
		}
		next().Run("go test ./...", "ok  \tshop/src\t0.4s")
	}
	s.Save()
}

func TestPicture(t *testing.T) {
	if *picture == "" {
		t.Skip("`make picture` runs this")
	}
	b := newBrowser(t)
	b.prefer("light")
	b.do(chromedp.EmulateViewport(1200, 800), chromedp.Navigate(sampleShop(t).Serve(bin+"/enforce")))
	b.do(chromedp.EmulateViewport(1200, ask[int64](b, `document.querySelector("footer").offsetTop - 8`)))
	png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	b.must(err)
	b.must(os.WriteFile(*picture, png, 0o644))
}
