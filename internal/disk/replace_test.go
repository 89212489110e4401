package disk_test

import (
	"strings"
	"sync"
	"testing"

	"enforce/internal/disk"
)

func TestAFileThatIsBeingReplacedIsReadWhole(t *testing.T) {
	file := t.TempDir() + "/config"
	versions := []string{"short\n", strings.Repeat("long\n", 20)}
	if err := disk.ReplaceUnsynced(file, []byte(versions[0])); err != nil {
		t.Fatal(err)
	}
	var writer sync.WaitGroup
	defer writer.Wait()
	done := make(chan struct{})
	writer.Go(func() {
		defer close(done)
		for i := range 2000 {
			if err := disk.ReplaceUnsynced(file, []byte(versions[i%2])); err != nil {
				t.Error(err)
			}
		}
	})
	for {
		if got, err := disk.ReadText(disk.OS{}, file, 1<<10); err != nil || got != versions[0] && got != versions[1] {
			t.Fatalf("got %q, %v", got, err)
		}
		select {
		case <-done:
			return
		default:
		}
	}
}
