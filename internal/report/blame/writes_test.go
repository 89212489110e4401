package blame_test

import (
	"testing"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report/blame"
	"enforce/internal/report/explain"
	"enforce/internal/reporttest"
)

func TestBlameSeesTheCommandsThatChangesDoes(t *testing.T) {
	for _, command := range []string{
		"sed -i s/a/b/ cart.go", "sed -Ei s/a/b/ cart.go", "sed --in-place s/a/b/ cart.go",
		"perl -lpi -e s/a/b/ cart.go", "ruby -pi -e 1 cart.go",
		"unlink cart.go", "echo b | tee cart.go", "echo b >cart.go 2>&1", "cp tax.go cart.go",
	} {
		s := logtest.New(hooktest.New(t), "a").Run(command, "")
		s.Shop.Write("cart.go", "b\n")
		q, found := reporttest.SaveAndQuery(s)
		blame, err := blame.New(t.Context(), q, s.Shop.Path("cart.go"), 0)
		if files := explain.NewChanges(q, found).Files; err != nil || len(files) != 1 || len(blame.Authors) != 1 {
			t.Errorf("%s: changed %+v, by %+v, %v", command, files, blame.Authors, err)
		}
	}
}
