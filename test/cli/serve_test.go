package cli_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

func TestServeAnswersOnlyItsOwnURL(t *testing.T) {
	t.Parallel()
	shop := hooktest.New(t)
	logtest.New(shop, "a1").Prompt("Round the total.").Create("cart.ts", "export {}\n").Save()
	base := shop.Serve(bin + "/enforce")
	parsed, err := url.Parse(base)
	shop.Must(err)
	root := "http://" + parsed.Host
	page := base + "sessions.html"
	host := func(name string) func(*http.Request) { return func(r *http.Request) { r.Host = name } }
	for name, c := range map[string]struct {
		url    string
		change func(*http.Request)
		want   int
	}{
		"its URL":              {page, host(parsed.Host), http.StatusOK},
		"through a tunnel":     {page, host("LOCALHOST:8080"), http.StatusOK},
		"another name":         {page, host("shop.example:" + parsed.Port()), http.StatusMisdirectedRequest},
		"a name that is close": {page, host("127.0.0.1.shop.example"), http.StatusMisdirectedRequest},
		"no token":             {root + "/sessions.html", host(parsed.Host), http.StatusForbidden},
		"the bare address":     {root + "/", host(parsed.Host), http.StatusForbidden},
		"half of the token":    {base[:len(base)-13] + "/sessions.html", host(parsed.Host), http.StatusForbidden},
		"no last slash":        {strings.TrimSuffix(base, "/"), host(parsed.Host), http.StatusFound},
		"a post":               {page, func(r *http.Request) { r.Method = http.MethodPost }, http.StatusMethodNotAllowed},
		"a path":               {base + "../.enforce/private.ignore", host(parsed.Host), http.StatusNotFound},
		"a file by its name":   {base + "file-cart.ts.html", host(parsed.Host), http.StatusNotFound},
		"an unknown session":   {base + "session-0123456789abcdef.html", host(parsed.Host), http.StatusNotFound},
		"past the last page":   {base + "sessions.2.html", host(parsed.Host), http.StatusNotFound},
		"before the first":     {base + "sessions.-1.html", host(parsed.Host), http.StatusNotFound},
	} {
		status, header, body := shop.Fetch(c.url, c.change)
		if status != c.want || strings.Contains(body, "Round the total.") != (c.want == http.StatusOK) {
			t.Errorf("%s: %d, want %d: %.200s", name, status, c.want, body)
		}
		if !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none';") ||
			header.Get("Referrer-Policy") != "no-referrer" || header.Get("Set-Cookie") != "" {
			t.Errorf("%s: the headers are %v", name, header)
		}
		if status != http.StatusFound && strings.Contains(body, strings.Trim(parsed.Path, "/")) {
			t.Errorf("%s: the body has the token", name)
		}
	}
	if other := shop.Serve(bin + "/enforce"); strings.HasSuffix(other, parsed.Path) {
		t.Errorf("a second server has the same token: %s", other)
	}
}

func TestServeShowsWhatArrivesLater(t *testing.T) {
	t.Parallel()
	shop := hooktest.New(t)
	base := shop.Serve(bin + "/enforce")
	expect := func(page, want string) {
		t.Helper()
		if _, _, body := shop.Fetch(base + page); !strings.Contains(body, want) {
			t.Errorf("%s lacks %q", page, want)
		}
	}
	expect("sessions.html", "There are no sessions")
	session := logtest.New(shop, "a1").Prompt("Round the total.").Run("ls", "cart.ts")
	session.Save()
	expect("sessions.html", "Round the total.")
	session.Create("total.ts", "export {}\n").Save()
	expect("files.html", ">total.ts</a>")

	// The second decision is logged only if the server has let go of the database after showing the first.
	for _, file := range []string{".env", "id_rsa"} {
		hook := shop.Command(bin + "/enforce-pretooluse")
		hook.Stdin = strings.NewReader(shop.Payload("PreToolUse", hooktest.Bash("cat "+file)))
		shop.Must(hook.Run())
		expect("decisions.html", file)
	}
}
