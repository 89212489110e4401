package pack

import (
	"slices"
	"strings"
	"testing"
)

func TestGoFilesUseOnlyTheNamesThatTheyDoNotHide(t *testing.T) {
	for code, want := range map[string]string{
		"func f(a A) (b B) { return g(a, b, c) }":                             "A B c g",
		"func f() { url := url.Parse(); url.Query() }":                        "net/url.Parse",
		"func f(a A) {}\nfunc g() { a() }":                                    "A a",
		"func (r *R) f() { for k, v := range all { r.x[k] = v }; n = 1 }":     "R all n",
		"type T[P Any] struct{ Kind Kind; u url.URL; p P }":                   "Any Kind net/url.URL",
		"var v = T{Field: one, Key(): func(x X) { l: for { x(); break l } }}": "Key T X one",
		"func f() { var a, b = c, d; a(b) }":                                  "c d",
	} {
		var f repoFile
		f.scanGo("package p\nimport \"net/url\"\n" + code)
		var got []string
		for _, n := range f.imports {
			for _, name := range n.names {
				got = append(got, strings.TrimPrefix(n.from+"."+name, "."))
			}
		}
		slices.Sort(got)
		if strings.Join(got, " ") != want {
			t.Errorf("%s: uses %v, want %s", code, got, want)
		}
	}
}
