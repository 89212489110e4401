package pack

import (
	"fmt"
	"slices"
	"testing"
)

func TestRankFindsATasksFiles(t *testing.T) {
	r := openRepo(t, map[string]string{
		"src/login.py": "def check(): pass\n", "src/api.py": "requireAuth()\n", "src/authors.py": "author = 1\n", "src/the.py": "the fix\n",
		"node_modules/auth/index.d.ts": "auth", "auth/.env": "auth", "auth/keys.json": "auth", ".enforce/private.ignore": "keys.json\n",
	})
	var got []string
	for _, e := range r.Rank(t.Context(), "Fix the auth bug") {
		got = append(got, e.Path)
	}
	if want := []string{"src/login.py", "src/api.py"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestImportsCreditTheFileThatIsMeant(t *testing.T) {
	r := openRepo(t, map[string]string{
		"go.mod":       "module x.org/shop/v2\n",
		"cart/cart.go": "package cart\nfunc Total() {}\n",
		"cart/tax.go":  "package cart\nfunc tax(Total int) { _ = Total }\n",
		"main.go":      "package main\nimport c \"x.org/shop/v2/cart\"\nfunc main() { c.Total() }\n",
		"web/app.ts":   "import {\r\n  sum as s,\r\n} from './math.js'\r\n// import './old'\r\nconst u = require('@/ui')\r\n",
		"web/math.ts":  "", "web/old.ts": "", "web/src/ui/index.tsx": "",
		"py/pkg/__init__.py": "", "py/pkg/a.py": "import json\nfrom . import b\nfrom pkg.c import (\n  one, # x\n)\n",
		"py/pkg/b.py": "", "py/pkg/c.py": "", "py/pkg/json.py": "",
	})
	var got []string
	for _, e := range r.rankFolder(t.Context(), "") {
		if e.Users > 0 {
			got = append(got, fmt.Sprint(e.Path, e.Names))
		}
	}
	want := []string{"cart/cart.go[Total]", "py/pkg/b.py[]", "py/pkg/c.py[one]", "web/math.ts[sum]", "web/src/ui/index.tsx[]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
