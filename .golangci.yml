version: "2"
run:
  build-tags: [e2e]
linters:
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, lll, misspell, nilerr, noctx, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    lll:
      line-length: 140
    errcheck:
      # Closing what was only read, and printing, have no failure worth handling.
      exclude-functions: [(io.Closer).Close, fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    rules:
      - linters: [errcheck]
        source: "^\\s*defer "
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
