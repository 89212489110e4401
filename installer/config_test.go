package installer_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"enforce/installer"
	"enforce/internal/hooktest"
	"enforce/policy"
)

func TestAConfigIsRestoredToTheByte(t *testing.T) {
	shop := hooktest.New(t)
	target := installer.Target{Root: shop.Root, User: policy.FindUser(shop.Getenv)}
	configure := func(tag string, settings ...string) {
		change, err := target.Configure(tag, settings)
		shop.Must(err)
		shop.Write(".enforce/config", string(change.After))
	}
	forms := []string{"# caf\xe9\nloop-deny 6\n"}
	for _, end := range []string{"\n", "\r\n", "\r"} {
		for _, text := range []string{"# ours" + end + "loop-deny 6" + end, "# ours" + end + "loop-deny 6", "loop-deny 6"} {
			forms = append(forms, text, "\ufeff"+text)
			for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
				wide, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
				shop.Must(err)
				forms = append(forms, wide)
			}
		}
	}
	for _, before := range forms {
		shop.Write(".enforce/config", before)
		configure("one", "cut-reads 16k")
		configure("two", "look-lines 100", "look-bytes 8k")
		configure("one", "cut-reads 8k")
		after := shop.Read(".enforce/config")
		p := shop.Project()
		if p.Config.LoopDeny != 6 || p.Config.CutReads != 8<<10 || p.Config.LookBytes != 8<<10 || !strings.HasPrefix(after, before) {
			t.Errorf("%q became %q: %v", before, after, p.Problems)
		}
		configure("two")
		configure("one")
		if shop.Read(".enforce/config") != before {
			t.Errorf("%q became %q", before, shop.Read(".enforce/config"))
		}
	}
}
