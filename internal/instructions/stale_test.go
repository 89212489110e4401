package instructions

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"enforce/internal/disk"
	"enforce/internal/pack"
	"enforce/policy"
)

func TestStale(t *testing.T) {
	project := map[string]string{
		"src/cart/total.ts": "", "src/db.go": "", "docs/a b.md": "",
		"Makefile": "test:\ntest-%:\n%.o: %.c\n", "manual/Makefile": "%:\n\tsphinx-build -M $@\n",
		"web/package.json": `{"scripts":{"dev":"x"}}`, "web/lib/ui.tsx": "", ".gitignore": "/src/gen/\n",
	}
	for rule, want := range map[string]string{
		"See `src/old.ts` and `src/legacy/`.": "src/legacy/ src/old.ts",
		"Never edit `src/old/**`.":            "src/old/**",
		"Read [this](docs/gone.md#top), [that](docs/a%20b.md), [it](https://x.org/a).":  "docs/gone.md",
		"Run `make lint`, `make test`, `npm run dev` and `npm run e2e`.":                "make lint npm run e2e",
		"```sh\n$ cd web && pnpm run gone # all\n./scripts/up.sh\nmake -C sub a\n```":   "pnpm run gone ./scripts/up.sh",
		"See `cart/total.ts:12`, `lib/ui`, `src/cart/total.js`, `src/db.Open`, `db.go`": "",
		"Use `net/http`, `origin/main`, `Node.js`, `/api/v1/`, `a/b`, `src/<name>.ts`":  "",
		"Skip `src/gen/api.ts`, `src/node_modules/`, `src/.env`, `../other/src/a.ts`":   "",
		"`src/old.ts` was removed. Do not create `src/utils/`.":                         "",
		"Run `make generate` in that repo. In `../lib`, run `make all`.":                "",
		"Edit `src/cart/YEAR.json` and `docs/vX.Y.md`.":                                 "",
		"See `src/rename.ts` and `src/dummy.ts`.":                                       "src/rename.ts src/dummy.ts",
		"- **src/worker.js** runs it, with **src/db.go** and **and/or**":                "src/worker.js",
		"Run `make docs`.": "make docs",
		"Run `make\u00a0lint`, `make test-web` and `make html`.":                      "make lint make html",
		"In `manual/`, run `make html`.":                                              "",
		"Name tests well, e.g. `src/pay.test.ts`. Try `src/foo.ts`.":                  "",
		"```\nmake sure it works\n```\n```js\nmake gone\n```\n`yarn tsc`, `make <x>`": "",
		"```sh\ngit clone x && cd x\nmake other\n```":                                 "",
	} {
		files := maps.Clone(project)
		files["AGENTS.md"] = rule
		s := load(t, files)
		repo, err := pack.Open(t.Context(), policy.Open(disk.OS{}, s.Root, func(string) string { return "" }))
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, stale := range s.Stale(t.Context(), repo) {
			names = append(names, stale.Name)
		}
		got, wanted := strings.Fields(strings.Join(names, " ")), strings.Fields(want)
		slices.Sort(got)
		slices.Sort(wanted)
		if !slices.Equal(got, wanted) {
			t.Errorf("%q: got %q, want %q", rule, names, want)
		}
	}
}
