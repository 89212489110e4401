version: "2"
run:
  build-tags: [e2e]
linters:
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, lll, misspell, nilerr, noctx, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    # Imports run one way. docs/architecture.md has the picture.
    depguard:
      rules:
        only-main-presents:
          files: ["$all", "!**/cmd/enforce/*.go", "!**/internal/cli/*.go", "!$test"]
          deny:
            - { pkg: enforce/internal/cli, desc: "presentation is imported only by the command line" }
            - { pkg: enforce/internal/dashboard, desc: "presentation is imported only by the command line" }
            - { pkg: enforce/internal/mcp, desc: "presentation is imported only by the command line" }
        hooks-stay-light:
          files: ["${base-path}/hooks/**", "${base-path}/cmd/enforce-*/**", "${base-path}/internal/agents/**", "!$test"]
          deny:
            - { pkg: enforce/installer, desc: "a hook knows no installer, past session or report" }
            - { pkg: enforce/internal/session, desc: "a hook knows no installer, past session or report" }
            - { pkg: enforce/internal/report, desc: "a hook knows no installer, past session or report" }
        sessions-below-reports:
          files: ["${base-path}/internal/session/**", "!$test"]
          deny:
            - { pkg: enforce/internal/report, desc: "reports are made from sessions" }
        policy-and-state-below-all:
          files: ["${base-path}/policy/**", "${base-path}/state/**", "${base-path}/internal/privacy/**", "!$test"]
          deny:
            - { pkg: enforce/hooks, desc: "these packages lie below the hooks and the reports" }
            - { pkg: enforce/installer, desc: "these packages lie below the hooks and the reports" }
            - { pkg: enforce/internal/agents, desc: "these packages lie below the hooks and the reports" }
            - { pkg: enforce/internal/session, desc: "these packages lie below the hooks and the reports" }
            - { pkg: enforce/internal/report, desc: "these packages lie below the hooks and the reports" }
        only-state-opens-the-database:
          files: ["$all", "!${base-path}/state/**", "!$test"]
          deny:
            - { pkg: go.etcd.io/bbolt, desc: "state owns the database" }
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
