//go:build unix

package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/reporttest"
)

func TestAFolderThatCannotBeReadIsNamed(t *testing.T) {
	shop := hooktest.New(t)
	folder := filepath.Dir(logtest.New(shop, "a").Run("ls", "").Save())
	if os.Geteuid() == 0 { // root reads any folder, so the scratch files go to another user, who does the rest
		const nobody = 65534
		shop.Must(filepath.WalkDir(filepath.Dir(filepath.Dir(shop.Home)), func(path string, _ os.DirEntry, _ error) error {
			return os.Lchown(path, nobody, -1)
		}))
		shop.Must(syscall.Seteuid(nobody))
		defer func() { shop.Must(syscall.Seteuid(0)) }()
	}
	if problems := reporttest.Query(shop).History.Problems(); len(problems) > 0 {
		t.Fatal(problems)
	}
	shop.Must(os.Chmod(folder, 0))
	defer func() { shop.Must(os.Chmod(folder, 0o700)) }()
	got := fmt.Sprint(reporttest.Query(shop).History.Problems())
	if !strings.Contains(got, "-shop/*.jsonl") || !strings.Contains(got, "permission denied") {
		t.Error(got)
	}
}
