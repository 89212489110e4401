package dashboard

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"enforce/internal/report"
)

// Server shows the pages to whoever has its URL.
//
// The token is the first part of every path, and relative links carry it along.
// A cookie would also be sent to whatever else listens on this host.
type Server struct {
	source   Source
	renderer renderer
	listener net.Listener
	token    string
	locks    scanLocks
	// slots has a token for each page that is being made.
	slots chan struct{}
}

// maxAtOnce bounds the memory that pages take, as when a key is held down on reload.
const maxAtOnce = 4

// Listen opens a port on the loopback address; with 0, any that is free.
func Listen(ctx context.Context, source Source, port int) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, err
	}
	return &Server{source: source, renderer: newRenderer(), listener: listener, token: rand.Text(), slots: make(chan struct{}, maxAtOnce)}, nil
}

// URL is the address of the first page, with the token.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.token) }

// Prepare reads the logs into the reports' cache, the first page's first. Requests may be served meanwhile.
func (s *Server) Prepare(q report.Query) {
	site := newSite(q, s.source.Log, &s.locks)
	site.spendOverview()
	site.sessions()
	site.written()
	site.frictionReport()
}

// Serve answers requests until the context ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// ServeHTTP implements [http.Handler].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": string(s.renderer.policy) + "; frame-ancestors 'none'",
		"Referrer-Policy":         "no-referrer", "Cache-Control": "no-store",
		"X-Content-Type-Options": "nosniff", "Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	token, name, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	// Another name may have been pointed at this address by a web site. Another port is only a tunnel's.
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	switch {
	case host != "127.0.0.1" && host != "localhost" && host != "::1":
		http.Error(w, "The dashboard answers only to 127.0.0.1 and localhost.", http.StatusMisdirectedRequest)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "Open the whole URL that `enforce serve` printed. Its token is new at each start.", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "The dashboard only shows pages.", http.StatusMethodNotAllowed)
	case !slash:
		http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
	case strings.Contains(name, "/"): // relative links would lead nowhere from there
		http.NotFound(w, r)
	default:
		page, status, err := s.page(r.Context(), cmp.Or(name, pageName("index", 1)))
		if err != nil {
			http.Error(w, "enforce: "+s.source.Secrets().Line(err.Error(), maxNote).String(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		_, _ = w.Write(page) // the browser has gone
	}
}

// page makes one from the logs as they are now.
func (s *Server) page(ctx context.Context, name string) (page []byte, status int, err error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return nil, 0, ctx.Err()
	}
	q, err := s.source.Query()
	if err != nil {
		return nil, 0, err
	}
	site := newSite(q, s.source.Log, &s.locks)
	v := pagedView{}
	status = http.StatusOK
	stem, n, ok := parsePageName(name)
	if ok {
		v, err = site.open(ctx, stem)
	}
	if errors.Is(err, errNoPage) || err == nil && n > v.pages {
		v = notice("There is no such page", "Its session or file may have left the logs, or lie outside what this dashboard covers.")
		n = 1
		status = http.StatusNotFound
	} else if err != nil {
		return nil, 0, err
	}
	page, err = s.renderer.render(site, v, stem, n)
	return page, status, err
}
