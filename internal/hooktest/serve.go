package hooktest

import (
	"bufio"
	"io"
	"net/http"
	"strings"
)

// Serve runs `enforce serve` in the project until the test ends, and returns the URL that it printed.
func (s *ScratchProject) Serve(enforce string, args ...string) string {
	s.T.Helper()
	cmd := s.Command(enforce, append([]string{"serve"}, args...)...)
	stdout, err := cmd.StdoutPipe()
	s.Must(err)
	s.Must(cmd.Start())
	s.T.Cleanup(func() { _ = cmd.Wait() }) // it is killed when the test's context ends
	url, err := bufio.NewReader(stdout).ReadString('\n')
	s.Must(err)
	return strings.TrimSpace(url)
}

// Fetch returns the status, the headers and the body of the answer to a request, which change may alter first.
func (s *ScratchProject) Fetch(url string, change ...func(*http.Request)) (int, http.Header, string) {
	s.T.Helper()
	request, err := http.NewRequestWithContext(s.T.Context(), http.MethodGet, url, nil)
	s.Must(err)
	for _, f := range change {
		f(request)
	}
	response, err := new(http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	s.Must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	s.Must(err)
	return response.StatusCode, response.Header, string(body)
}
