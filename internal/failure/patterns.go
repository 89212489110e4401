package failure

// linePattern is one kind of line that runners print. In its pattern, which must match
// the whole line, * is any text, # a number and % a number other than zero;
// a backslash makes the next character plain.
type linePattern struct {
	pattern string
	level   Level
	// provesFailure marks a line that a runner prints only when the run has failed.
	provesFailure bool
}

// patternGroup holds the patterns that share a key: four bytes, in any case, that every
// line they match must contain. Most lines hold no key and cost one scan.
type patternGroup struct {
	key      string
	patterns []linePattern
}

// Within a group the first match wins; among groups, the highest level.
var patternGroups = [...]patternGroup{
	{"fail", []linePattern{
		{"--- FAIL: *", TestFailed, true},                   // go
		{"FAIL", RunFailed, true},                           // go
		{"FAIL\t*", RunFailed, true},                        // go
		{"FAIL * [* failed]", RunFailed, true},              // go
		{`{"Time":*"Action":"*fail"*`, RunFailed, true},     // go test -json
		{"FAILED (*=%*", RunFailed, true},                   // unittest
		{"FAIL: *", TestFailed, true},                       // unittest, automake
		{"FAIL *", TestFailed, true},                        // jest, vitest, nextest
		{"FAILED *.py*", TestFailed, true},                  // pytest
		{"FAILED: *", TestFailed, true},                     // ninja
		{"(fail) *", TestFailed, true},                      // bun
		{"% fail", RunFailed, true},                         // bun
		{"% failing", RunFailed, true},                      // mocha
		{`\# fail %`, RunFailed, true},                      // TAP
		{"ℹ fail %", RunFailed, true},                       // node --test
		{"test result: FAILED*", RunFailed, true},           // cargo
		{"test * ... FAILED", TestFailed, true},             // cargo
		{"> Task * FAILED", RunFailed, true},                // Gradle
		{"* > * FAILED", TestFailed, true},                  // Gradle
		{"*::* FAILED*", TestFailed, true},                  // pytest -v
		{"BUILD FAILED*", RunFailed, true},                  // Gradle, Ant
		{"FAILURE: Build *", RunFailed, true},               // Gradle
		{"Execution failed for task*", Cause, true},         // Gradle
		{"*BUILD FAILURE", RunFailed, true},                 // Maven
		{"*<<< FAILURE!*", TestFailed, true},                // Surefire
		{"*Tests run: #, Failures: %*", RunFailed, true},    // Surefire
		{"[ERROR] Failed to execute goal*", Cause, true},    // Maven
		{"Build FAILED*", RunFailed, true},                  // dotnet
		{"Failed! *", RunFailed, true},                      // dotnet
		{"Failed * [#*s]", TestFailed, true},                // dotnet
		{"Test summary: *failed: %*", RunFailed, true},      // dotnet
		{"Test Run Failed*", RunFailed, true},               // dotnet
		{"# example*, % failure*", RunFailed, true},         // rspec
		{"# runs, *, % failure*", RunFailed, true},          // minitest
		{"# *test*, % failure*", RunFailed, true},           // ExUnit
		{"Failure/Error: *", Cause, true},                   // rspec
		{"FAILURES!", RunFailed, true},                      // PHPUnit
		{"=*= FAILURES =*=", RunFailed, true},               // pytest
		{"=* % failed*=", RunFailed, true},                  // pytest
		{"% failed", RunFailed, true},                       // Playwright
		{"% failed, *", RunFailed, true},                    // pytest -q
		{"% failed in *", RunFailed, true},                  // pytest -q
		{"# passed, % failed*", RunFailed, true},            // Playwright
		{"Test* % failed*", RunFailed, true},                // jest, vitest
		{"Summary [*% failed*", RunFailed, true},            // nextest
		{"*tests passed, % tests failed*", RunFailed, true}, // ctest
		{"Failed to compile*", RunFailed, true},             // Next.js
		{"*Build failed*", RunFailed, true},                 // vite, esbuild
		{"error: test *failed*", RunFailed, true},           // cargo
		{"error: build failed", RunFailed, true},            // cargo
		{"error: Recipe *failed*", RunFailed, true},         // just
		{"ERROR: failed to *", Cause, true},                 // docker build
		{"ERROR task failed", RunFailed, true},              // mise
		{"task: Failed to run task*", RunFailed, true},      // Task
		{"*ERROR* run failed*", RunFailed, true},            // turbo
		{"NX *Running target*failed", RunFailed, true},      // nx
		{"error Command failed*", RunFailed, true},          // yarn
		{"*ELIFECYCLE* failed*", RunFailed, true},           // pnpm
		{"*ERR_PNPM_*FAIL*", RunFailed, true},               // pnpm
		{"*....Failed", TestFailed, true},                   // pre-commit
		{"*: FAIL code %*", RunFailed, true},                // tox
		{"*FAILED*", TestFailed, false},
		{"*Failed to *", Detail, false},
		{"*failed to *", Detail, false},
		{"* failed: *", Detail, false},
	}},
	{"erro", []linePattern{
		{"error: could not compile*", RunFailed, true},    // cargo
		{"error: aborting due to*", RunFailed, true},      // cargo
		{"error: script * exited with*", RunFailed, true}, // bun
		{"error[E#]*", Cause, true},                       // rustc
		{"error[*]: *", Cause, true},                      // ty, rustc lints
		{"*error TS#:*", Cause, true},                     // tsc
		{"*: error CS#:*", Cause, true},                   // dotnet
		{"*: error MSB#:*", Cause, true},                  // dotnet
		{"*_test.go:#: *error*", Detail, false},           // a test's own log
		{"*:#: error: *", Cause, true},                    // gcc, clang, javac, mypy
		{"*:#: fatal error: *", Cause, true},              // gcc, clang
		{"*:#:# - error: *", Cause, true},                 // pyright
		{"*: error: l* exit*", RunFailed, true},           // ld, through gcc or clang
		{"*: error: linker command failed*", RunFailed, true},
		{"#:# * error  *", Cause, true},                     // eslint
		{"*problem* (% error*", RunFailed, true},            // eslint
		{"Found # error* fixed, 0 remaining*", None, false}, // ruff --fix
		{"Found % error*.", RunFailed, true},                // tsc, ruff, biome
		{"Found % error* in *:#", RunFailed, true},          // tsc
		{"Found % error* in % file*", RunFailed, true},      // mypy
		{"*: fatal error: *", Cause, true},                  // cc1
		{"gcc: error: *", Cause, true},
		{"clang: error: *", Cause, true},
		{"ERROR: No matching distribution*", Cause, true},         // pip
		{"ERROR: *not found: *", RunFailed, true},                 // pytest
		{"[ERROR] [Help #] *", RunFailed, true},                   // Maven
		{"Found # warning* and % error*", RunFailed, true},        // oxlint
		{"% error* generated.", RunFailed, true},                  // clang
		{"% error*, # warning*", RunFailed, true},                 // pyright
		{"% error", RunFailed, true},                              // javac, bun
		{"% errors", RunFailed, true},                             // javac, bun
		{"% Error(s)", RunFailed, true},                           // dotnet
		{"=* % error* in #*", RunFailed, true},                    // pytest
		{"% error* in #*s*", RunFailed, true},                     // pytest -q
		{"# passed*, % error*", RunFailed, true},                  // pytest -q
		{"Errors *% error*", RunFailed, true},                     // vitest
		{"ERROR *.py::*", TestFailed, true},                       // pytest
		{"ERROR: * (*.*)", TestFailed, false},                     // unittest
		{"*ERROR collecting *", TestFailed, true},                 // pytest
		{"*<<< ERROR!*", TestFailed, true},                        // Surefire
		{"*Tests run: *, Errors: %*", RunFailed, true},            // Surefire
		{"[ERROR] COMPILATION ERROR*", RunFailed, true},           // Maven
		{"[ERROR] *.java:[#*", Cause, true},                       // Maven
		{"*error* occurred outside of examples", RunFailed, true}, // rspec
		{"*Some errors were emitted*", RunFailed, true},           // biome
		{"error during build*", RunFailed, true},                  // vite
		{"Type error: *", Cause, true},                            // Next.js
		{"*compiled with % error*", RunFailed, true},              // webpack
		{"npm error A complete log*", RunFailed, true},
		{"npm error code *", RunFailed, true},
		{"npm error Lifecycle*", RunFailed, true},
		{"npm error *", Cause, true},
		{"mise ERROR *", Cause, true},
		{"Error: can't load config*", Cause, true}, // golangci-lint
		{"ModuleNotFoundError: *", Cause, true},
		{"ImportError while *", Cause, true},
		{"fatal error: *", Cause, true},
		{`\#\#[error]Process completed*`, RunFailed, true}, // GitHub Actions
		{"[ERROR]", None, false},
		{"[ERROR] *[Help #]*", None, false},
		{"[ERROR] To see the full*", None, false},
		{"[ERROR] Re-run Maven*", None, false},
		{"[ERROR] For more information*", None, false},
		{"[ERROR] After correcting*", None, false},
		{"[ERROR] *mvn <args>*", None, false},
		{"*[ERROR]*", Cause, false},
		{"*[error]*", Cause, false},
		{"*Error: *", Cause, false},
		{"*Error [*]: *", Cause, false},
		{"*Error at *:#", Cause, false},
		{"*:#: *Error", Cause, false},
		{"*AssertionError*", Cause, false},
		{"error: *", Cause, false},
		{"*: error: *", Cause, false},
		{"ERROR*", Cause, false},
		{"* ERROR *", Detail, false},
		{"*level=error*", Detail, false},
		{"error *", Detail, false},
		{"Error *", Detail, false},
	}},
	{"err!", []linePattern{
		{"npm ERR! code *", RunFailed, true},
		{"npm ERR! errno *", RunFailed, true},
		{"npm ERR! A complete log*", RunFailed, true},
		{"npm ERR! Test failed*", RunFailed, true},
		{"npm ERR! *", Cause, true},
	}},
	{"*** ", []linePattern{
		{`*make*: \*\*\* [*`, RunFailed, true},
		{`*make*: \*\*\* *`, Cause, true},
	}},
	{"pani", []linePattern{
		{"panic: *", Cause, true},
		{"thread '*panicked at*", Cause, false},
	}},
	{"fata", []linePattern{
		{"fatal: *", Cause, false},
		{"*FATAL*", Cause, false},
	}},
	{"exce", []linePattern{
		{"Exception in thread*", Cause, false},
		{"*Exception: *", Cause, false},
		{"*Exception at *:#", Cause, false},
	}},
	{"caus", []linePattern{
		{"Caused by: *", Cause, false},
	}},
	{"asse", []linePattern{
		{"assertion *failed*", Cause, false},
	}},
	{"expe", []linePattern{
		{"expect(*", Detail, false},
		{"Expected*: *", Detail, false},
	}},
	{"rece", []linePattern{
		{"Received*: *", Detail, false},
		{"Traceback (most recent*", RunFailed, false},
	}},
	{"e   ", []linePattern{
		{"E   *", Cause, false}, // pytest
	}},
	{"not ", []linePattern{
		{`not ok #*\# TODO*`, None, false},
		{"not ok #*", TestFailed, true}, // TAP
		{"*command not found*", Cause, true},
		{"*sh: #: *: not found", Cause, true},
		{"*Cannot find module*", Cause, false},
		{"*cannot find main module*", Cause, true},
		{"*does not contain main module*", Cause, true},
		{"*go.mod file not found*", Cause, true},
		{"stat *: directory not found", Cause, true}, // go
		{"Could not resolve *", Cause, false},
		{"*annot *", Detail, false},
		{"*ould not *", Detail, false},
	}},
	{"no s", []linePattern{
		{"*No such file or directory*", Cause, false},
		{"*no such file or directory*", Cause, false},
	}},
	{"no m", []linePattern{
		{"*python*: No module named *", Cause, true},
	}},
	{"deni", []linePattern{
		{"*ermission denied*", Cause, false},
	}},
	{"refu", []linePattern{
		{"*onnection refused*", Cause, false},
	}},
	{"unde", []linePattern{
		{"*undefined reference to*", Cause, true},
		{"*.go:#: undefined: *", Cause, true},
	}},
	{"segm", []linePattern{
		{"*Segmentation fault*", Cause, false},
	}},
	{"issu", []linePattern{
		{"% issues:", RunFailed, true},                 // golangci-lint
		{"*Code style issues found*", RunFailed, true}, // prettier
	}},
	{"offe", []linePattern{
		{"# file* inspected, % offense* detected", RunFailed, true}, // rubocop
	}},
	{"refo", []linePattern{
		{"% file* would be reformatted*", RunFailed, true}, // ruff, black
		{"Would reformat: *", Cause, true},
	}},
	{"diff", []linePattern{
		{"Diff in *.rs*", Cause, true}, // rustfmt
	}},
	{"exit", []linePattern{
		{"No test* found, exiting with code %", RunFailed, true}, // jest, vitest
		{"exit status %", RunFailed, false},
		{"exit*=%", RunFailed, false}, // as from "; echo exit=$?"
		{"exit*: %", RunFailed, false},
		{"*exited with code %*", RunFailed, false},
	}},
	{"e.js", []linePattern{
		{"Node.js v#.#.#", RunFailed, true}, // ends an uncaught exception
	}},
	{"race", []linePattern{
		{"WARNING: DATA RACE", Cause, true},
	}},
	{"rspe", []linePattern{
		{"rspec ./*:# *", TestFailed, true},
	}},
	{"● ", []linePattern{
		{"● Console", None, false},
		{"● *", TestFailed, false}, // jest
	}},
	{"✗ ", []linePattern{{"✗ *", TestFailed, false}}},
	{"✕ ", []linePattern{{"✕ *", TestFailed, false}}},
	{"✘ ", []linePattern{{"✘ *", TestFailed, false}}},
	{"✖ ", []linePattern{{"✖ # problem*", None, false}, {"✖ *", TestFailed, false}}},
	{" ━", []linePattern{ // biome
		{"*:#:# lint/* ━*", Cause, false},
		{"*:#:# assist/* ━*", Cause, false},
		{"*.* format ━*", Cause, false},
	}},
	// These keys only lead to [classifyDiagnostic].
	{".go:", nil},
	{".py:", nil},
	{".pyi", nil},
	{"warn", []linePattern{
		{"ESLint found too many warnings*", RunFailed, true},
		{"^-* SC# (warning): *", Cause, true}, // shellcheck
		{"*warning: *", Warning, false},
		{"*Warning: *", Warning, false},
		{"*warning[*", Warning, false},
		{"*warning TS#*", Warning, false},
		{"*: warning *", Warning, false},
		{"#:# *warning *", Warning, false},
		{"warning *", Warning, false},
		{"npm warn *", Warning, false},
		{"*[warn*", Warning, false},
		{"[WARNING]", None, false},
		{"*WARN*", Warning, false},
	}},
	{"depr", []linePattern{
		{"* deprecated*", Warning, false},
	}},
}
