CLAUDE_VERSION := 2.1.358
CODEX_VERSION := 0.177.4
GEMINI_VERSION := 0.72.0
OPENCODE_VERSION := 1.19.5
PI_VERSION := 1.11.0
NODE_VERSION := 22.21.1
CCUSAGE_VERSION := 20.0.24
LINT_VERSION := v2.15.0
GITLEAKS_VERSION := v8.30.1
# Where `make install` links the enforce command. The hooks do not need it on PATH.
BINDIR ?= $(HOME)/.local/bin

CLAUDE := .cache/claude-$(CLAUDE_VERSION)
AGENTS := .cache/agents-$(CODEX_VERSION)-$(GEMINI_VERSION)-$(OPENCODE_VERSION)-$(PI_VERSION)
NODE := .cache/node-$(NODE_VERSION)
CCUSAGE := .cache/ccusage-$(CCUSAGE_VERSION)
LINT := .cache/golangci-lint-$(LINT_VERSION)
GITLEAKS := .cache/gitleaks-$(GITLEAKS_VERSION)

export CGO_ENABLED := 0
# A hook exits before it collects garbage, and the older collector sets up less: 24 page faults, or 0.03 to 0.1 ms of CPU.
# A Go that no longer has that collector refuses the name, and then this is empty.
export GOEXPERIMENT := $(shell GOEXPERIMENT=nogreenteagc go env GOEXPERIMENT 2>/dev/null)

.PHONY: build install dist test test-dist test-keys e2e soak picture bench lint cross clean

build:
	go build -buildvcs=auto -trimpath -ldflags='-s -w' -o bin/ ./cmd/...

# REPO reaches the recipe through the environment, so any path works, and ~ is expanded here.
install: build
	@test -n "$$REPO" || { echo 'usage: make install REPO=path/to/your/project' >&2; exit 2; }
	@set -e; enforce="$$PWD/bin/enforce"; \
	case "$$REPO" in "~/"*) REPO="$$HOME/$${REPO#"~/"}";; esac; \
	mkdir -p "$(BINDIR)"; bindir=$$(cd "$(BINDIR)" && pwd); \
	cd "$$REPO"; PATH="$${enforce%/*}:$$PATH" "$$enforce" install; \
	link="$$bindir/enforce"; installed="$$HOME/.local/share/enforce/bin/enforce"; \
	if [ ! -e "$$link" ]; then ln -sf "$$installed" "$$link"; fi; \
	if [ ! "$$link" -ef "$$installed" ]; then echo "Note: $$link is another program and was left alone; enforce is $$installed"; fi; \
	case ":$$PATH:" in *":$$bindir:"*) ;; *) echo "Note: to run enforce by name, add $$bindir to your PATH";; esac; \
	echo; "$$installed" status

# PLATFORMS='linux/amd64 darwin/arm64' builds only those.
dist:
	go run ./tools/release $(PLATFORMS)

# The property tests are seeded, so a failure repeats. Try others with RAPID_SEED=N.
RAPID_SEED ?= 1
export RAPID_SEED

test:
	go test ./...

test-dist:
	go test -tags e2e -count=1 ./test/dist

# gitleaks judges whether we know each vendor's keys.
test-keys: $(GITLEAKS)/gitleaks
	GITLEAKS="$$PWD/$(GITLEAKS)/gitleaks" go test -tags e2e -count=1 -run Gitleaks ./internal/privacy/keyformat

$(GITLEAKS)/gitleaks:
	GOBIN="$$PWD/$(GITLEAKS)" go install github.com/zricethezav/gitleaks/v8@$(GITLEAKS_VERSION)

e2e: test-keys $(CLAUDE)/installed $(AGENTS)/installed
	CLAUDE_PREFIX="$$PWD/$(CLAUDE)" AGENTS_PREFIX="$$PWD/$(AGENTS)" PATH="$$PWD/$(NODE)/bin:$$PATH" go test -tags e2e -count=1 ./test/e2e

# The README's picture of the dashboard, from made-up sessions.
picture: $(CLAUDE)/installed
	CLAUDE_PREFIX="$$PWD/$(CLAUDE)" go test -tags e2e -count=1 -run TestPicture ./test/e2e -picture "$$PWD/docs/dashboard.png"

$(CLAUDE)/installed:
	npm install --no-audit --no-fund --ignore-scripts --prefix $(CLAUDE) @anthropic-ai/claude-code@$(CLAUDE_VERSION)
	touch $@

$(AGENTS)/installed: | $(NODE)/bin/node
	PATH="$$PWD/$(NODE)/bin:$$PATH" npm install --no-audit --no-fund --ignore-scripts --prefix $(AGENTS) \
		@openai/codex@$(CODEX_VERSION) @google/gemini-cli@$(GEMINI_VERSION) opencode-ai@$(OPENCODE_VERSION) @earendil-works/pi-coding-agent@$(PI_VERSION)
	touch $@

$(NODE)/bin/node:
	.ci/node $(NODE_VERSION) $(NODE)

soak:
	go test -count=1 -timeout 2h -v ./test/soak -calls 100000 -retries 0

# BENCH=Reports runs only the benchmarks whose names match.
BENCH ?= .

bench: $(CLAUDE)/installed $(CCUSAGE)/installed
	CLAUDE_PREFIX="$$PWD/$(CLAUDE)" go test -tags e2e -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 30m -v ./test/e2e
	CCUSAGE="$$(echo "$$PWD/$(CCUSAGE)"/node_modules/@ccusage/ccusage-*/bin/ccusage)" go test -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 90m -v ./test/bench

$(CCUSAGE)/installed:
	npm install --no-audit --no-fund --ignore-scripts --prefix $(CCUSAGE) ccusage@$(CCUSAGE_VERSION)
	chmod +x $(CCUSAGE)/node_modules/@ccusage/ccusage-*/bin/ccusage
	touch $@

lint: $(LINT)/golangci-lint
	go vet -tags e2e ./...
	$(LINT)/golangci-lint run ./...

$(LINT)/golangci-lint:
	GOBIN="$$PWD/$(LINT)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

cross:
	GOOS=darwin GOARCH=arm64 go build ./...
	GOOS=windows GOARCH=amd64 go build ./...

clean:
	rm -rf bin dist .cache
