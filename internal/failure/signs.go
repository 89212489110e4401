package failure

// sign is one kind of line that runners print. In its pattern, which must match
// the whole line, * is any text, # a number and % a number other than zero;
// a backslash makes the next character plain.
type sign struct {
	pattern string
	level   Level
	// proof marks a line that a runner prints only when the run has failed.
	proof bool
}

// group holds the signs that share a key: four bytes, in any case, that every
// line they match must contain. Most lines hold no key and cost one scan.
type group struct {
	key   string
	signs []sign
}

// Within a group the first match wins; among groups, the highest level.
var groups = [...]group{
	{"fail", []sign{
		{"--- FAIL: *", Case, true},                       // go
		{"FAIL", Verdict, true},                           // go
		{"FAIL\t*", Verdict, true},                        // go
		{"FAIL * [* failed]", Verdict, true},              // go
		{`{"Time":*"Action":"*fail"*`, Verdict, true},     // go test -json
		{"FAILED (*=%*", Verdict, true},                   // unittest
		{"FAIL: *", Case, true},                           // unittest, automake
		{"FAIL *", Case, true},                            // jest, vitest, nextest
		{"FAILED *.py*", Case, true},                      // pytest
		{"FAILED: *", Case, true},                         // ninja
		{"(fail) *", Case, true},                          // bun
		{"% fail", Verdict, true},                         // bun
		{"% failing", Verdict, true},                      // mocha
		{`\# fail %`, Verdict, true},                      // TAP
		{"ℹ fail %", Verdict, true},                       // node --test
		{"test result: FAILED*", Verdict, true},           // cargo
		{"test * ... FAILED", Case, true},                 // cargo
		{"> Task * FAILED", Verdict, true},                // Gradle
		{"* > * FAILED", Case, true},                      // Gradle
		{"*::* FAILED*", Case, true},                      // pytest -v
		{"BUILD FAILED*", Verdict, true},                  // Gradle, Ant
		{"FAILURE: Build *", Verdict, true},               // Gradle
		{"Execution failed for task*", Cause, true},       // Gradle
		{"*BUILD FAILURE", Verdict, true},                 // Maven
		{"*<<< FAILURE!*", Case, true},                    // Surefire
		{"*Tests run: #, Failures: %*", Verdict, true},    // Surefire
		{"[ERROR] Failed to execute goal*", Cause, true},  // Maven
		{"Build FAILED*", Verdict, true},                  // dotnet
		{"Failed! *", Verdict, true},                      // dotnet
		{"Failed * [#*s]", Case, true},                    // dotnet
		{"Test summary: *failed: %*", Verdict, true},      // dotnet
		{"Test Run Failed*", Verdict, true},               // dotnet
		{"# example*, % failure*", Verdict, true},         // rspec
		{"# runs, *, % failure*", Verdict, true},          // minitest
		{"# *test*, % failure*", Verdict, true},           // ExUnit
		{"Failure/Error: *", Cause, true},                 // rspec
		{"FAILURES!", Verdict, true},                      // PHPUnit
		{"=*= FAILURES =*=", Verdict, true},               // pytest
		{"=* % failed*=", Verdict, true},                  // pytest
		{"% failed", Verdict, true},                       // Playwright
		{"% failed, *", Verdict, true},                    // pytest -q
		{"% failed in *", Verdict, true},                  // pytest -q
		{"# passed, % failed*", Verdict, true},            // Playwright
		{"Test* % failed*", Verdict, true},                // jest, vitest
		{"Summary [*% failed*", Verdict, true},            // nextest
		{"*tests passed, % tests failed*", Verdict, true}, // ctest
		{"Failed to compile*", Verdict, true},             // Next.js
		{"*Build failed*", Verdict, true},                 // vite, esbuild
		{"error: test *failed*", Verdict, true},           // cargo
		{"error: build failed", Verdict, true},            // cargo
		{"error: Recipe *failed*", Verdict, true},         // just
		{"ERROR: failed to *", Cause, true},               // docker build
		{"ERROR task failed", Verdict, true},              // mise
		{"task: Failed to run task*", Verdict, true},      // Task
		{"*ERROR* run failed*", Verdict, true},            // turbo
		{"NX *Running target*failed", Verdict, true},      // nx
		{"error Command failed*", Verdict, true},          // yarn
		{"*ELIFECYCLE* failed*", Verdict, true},           // pnpm
		{"*ERR_PNPM_*FAIL*", Verdict, true},               // pnpm
		{"*....Failed", Case, true},                       // pre-commit
		{"*: FAIL code %*", Verdict, true},                // tox
		{"*FAILED*", Case, false},
		{"*Failed to *", Detail, false},
		{"*failed to *", Detail, false},
		{"* failed: *", Detail, false},
	}},
	{"erro", []sign{
		{"error: could not compile*", Verdict, true},    // cargo
		{"error: aborting due to*", Verdict, true},      // cargo
		{"error: script * exited with*", Verdict, true}, // bun
		{"error[E#]*", Cause, true},                     // rustc
		{"error[*]: *", Cause, true},                    // ty, rustc lints
		{"*error TS#:*", Cause, true},                   // tsc
		{"*: error CS#:*", Cause, true},                 // dotnet
		{"*: error MSB#:*", Cause, true},                // dotnet
		{"*_test.go:#: *error*", Detail, false},         // a test's own log
		{"*:#: error: *", Cause, true},                  // gcc, clang, javac, mypy
		{"*:#: fatal error: *", Cause, true},            // gcc, clang
		{"*:#:# - error: *", Cause, true},               // pyright
		{"*: error: l* exit*", Verdict, true},           // ld, through gcc or clang
		{"*: error: linker command failed*", Verdict, true},
		{"#:# * error  *", Cause, true},                     // eslint
		{"*problem* (% error*", Verdict, true},              // eslint
		{"Found # error* fixed, 0 remaining*", None, false}, // ruff --fix
		{"Found % error*.", Verdict, true},                  // tsc, ruff, biome
		{"Found % error* in *:#", Verdict, true},            // tsc
		{"Found % error* in % file*", Verdict, true},        // mypy
		{"*: fatal error: *", Cause, true},                  // cc1
		{"gcc: error: *", Cause, true},
		{"clang: error: *", Cause, true},
		{"ERROR: No matching distribution*", Cause, true},       // pip
		{"ERROR: *not found: *", Verdict, true},                 // pytest
		{"[ERROR] [Help #] *", Verdict, true},                   // Maven
		{"Found # warning* and % error*", Verdict, true},        // oxlint
		{"% error* generated.", Verdict, true},                  // clang
		{"% error*, # warning*", Verdict, true},                 // pyright
		{"% error", Verdict, true},                              // javac, bun
		{"% errors", Verdict, true},                             // javac, bun
		{"% Error(s)", Verdict, true},                           // dotnet
		{"=* % error* in #*", Verdict, true},                    // pytest
		{"% error* in #*s*", Verdict, true},                     // pytest -q
		{"# passed*, % error*", Verdict, true},                  // pytest -q
		{"Errors *% error*", Verdict, true},                     // vitest
		{"ERROR *.py::*", Case, true},                           // pytest
		{"ERROR: * (*.*)", Case, false},                         // unittest
		{"*ERROR collecting *", Case, true},                     // pytest
		{"*<<< ERROR!*", Case, true},                            // Surefire
		{"*Tests run: *, Errors: %*", Verdict, true},            // Surefire
		{"[ERROR] COMPILATION ERROR*", Verdict, true},           // Maven
		{"[ERROR] *.java:[#*", Cause, true},                     // Maven
		{"*error* occurred outside of examples", Verdict, true}, // rspec
		{"*Some errors were emitted*", Verdict, true},           // biome
		{"error during build*", Verdict, true},                  // vite
		{"Type error: *", Cause, true},                          // Next.js
		{"*compiled with % error*", Verdict, true},              // webpack
		{"npm error A complete log*", Verdict, true},
		{"npm error code *", Verdict, true},
		{"npm error Lifecycle*", Verdict, true},
		{"npm error *", Cause, true},
		{"mise ERROR *", Cause, true},
		{"Error: can't load config*", Cause, true}, // golangci-lint
		{"ModuleNotFoundError: *", Cause, true},
		{"ImportError while *", Cause, true},
		{"fatal error: *", Cause, true},
		{`\#\#[error]Process completed*`, Verdict, true}, // GitHub Actions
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
	{"err!", []sign{
		{"npm ERR! code *", Verdict, true},
		{"npm ERR! errno *", Verdict, true},
		{"npm ERR! A complete log*", Verdict, true},
		{"npm ERR! Test failed*", Verdict, true},
		{"npm ERR! *", Cause, true},
	}},
	{"*** ", []sign{
		{`*make*: \*\*\* [*`, Verdict, true},
		{`*make*: \*\*\* *`, Cause, true},
	}},
	{"pani", []sign{
		{"panic: *", Cause, true},
		{"thread '*panicked at*", Cause, false},
	}},
	{"fata", []sign{
		{"fatal: *", Cause, false},
		{"*FATAL*", Cause, false},
	}},
	{"exce", []sign{
		{"Exception in thread*", Cause, false},
		{"*Exception: *", Cause, false},
		{"*Exception at *:#", Cause, false},
	}},
	{"caus", []sign{
		{"Caused by: *", Cause, false},
	}},
	{"asse", []sign{
		{"assertion *failed*", Cause, false},
	}},
	{"expe", []sign{
		{"expect(*", Detail, false},
		{"Expected*: *", Detail, false},
	}},
	{"rece", []sign{
		{"Received*: *", Detail, false},
		{"Traceback (most recent*", Verdict, false},
	}},
	{"e   ", []sign{
		{"E   *", Cause, false}, // pytest
	}},
	{"not ", []sign{
		{`not ok #*\# TODO*`, None, false},
		{"not ok #*", Case, true}, // TAP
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
	{"no s", []sign{
		{"*No such file or directory*", Cause, false},
		{"*no such file or directory*", Cause, false},
	}},
	{"no m", []sign{
		{"*python*: No module named *", Cause, true},
	}},
	{"deni", []sign{
		{"*ermission denied*", Cause, false},
	}},
	{"refu", []sign{
		{"*onnection refused*", Cause, false},
	}},
	{"unde", []sign{
		{"*undefined reference to*", Cause, true},
		{"*.go:#: undefined: *", Cause, true},
	}},
	{"segm", []sign{
		{"*Segmentation fault*", Cause, false},
	}},
	{"issu", []sign{
		{"% issues:", Verdict, true},                 // golangci-lint
		{"*Code style issues found*", Verdict, true}, // prettier
	}},
	{"offe", []sign{
		{"# file* inspected, % offense* detected", Verdict, true}, // rubocop
	}},
	{"refo", []sign{
		{"% file* would be reformatted*", Verdict, true}, // ruff, black
		{"Would reformat: *", Cause, true},
	}},
	{"diff", []sign{
		{"Diff in *.rs*", Cause, true}, // rustfmt
	}},
	{"exit", []sign{
		{"No test* found, exiting with code %", Verdict, true}, // jest, vitest
		{"exit status %", Verdict, false},
		{"exit*=%", Verdict, false}, // as from "; echo exit=$?"
		{"exit*: %", Verdict, false},
		{"*exited with code %*", Verdict, false},
	}},
	{"e.js", []sign{
		{"Node.js v#.#.#", Verdict, true}, // ends an uncaught exception
	}},
	{"race", []sign{
		{"WARNING: DATA RACE", Cause, true},
	}},
	{"rspe", []sign{
		{"rspec ./*:# *", Case, true},
	}},
	{"● ", []sign{
		{"● Console", None, false},
		{"● *", Case, false}, // jest
	}},
	{"✗ ", []sign{{"✗ *", Case, false}}},
	{"✕ ", []sign{{"✕ *", Case, false}}},
	{"✘ ", []sign{{"✘ *", Case, false}}},
	{"✖ ", []sign{{"✖ # problem*", None, false}, {"✖ *", Case, false}}},
	{" ━", []sign{ // biome
		{"*:#:# lint/* ━*", Cause, false},
		{"*:#:# assist/* ━*", Cause, false},
		{"*.* format ━*", Cause, false},
	}},
	// These keys only lead to [diagnostic].
	{".go:", nil},
	{".py:", nil},
	{".pyi", nil},
	{"warn", []sign{
		{"ESLint found too many warnings*", Verdict, true},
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
	{"depr", []sign{
		{"* deprecated*", Warning, false},
	}},
}
