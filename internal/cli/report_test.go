package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressShowsOnlyOnASlowReadAndIsWipedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		update, finish := progress(&out)
		update(1, 4096)
		finish()
		if out.Len() > 0 {
			t.Errorf("a quick read printed %q", out.String())
		}
		time.Sleep(time.Second)
		update(2048, 4096)
		update(2049, 4096)
		const line = "Reading logs: 50% of 4.0 KB"
		finish()
		if out.String() != "\r"+line+"\r"+strings.Repeat(" ", len(line))+"\r" {
			t.Errorf("%q", out.String())
		}
	})
}

func TestSince(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const day = 24 * time.Hour
		now := time.Now()
		for value, want := range map[string]time.Duration{
			"90m": 90 * time.Minute, "1.5d": 36 * time.Hour, "2w": 14 * day, "1y": 365 * day,
			"10000d": 10_000 * day, "99999999w": maxDays * day,
			now.Add(-time.Hour).Format("2006-01-02 15:04"):                   time.Hour,
			now.Add(-day).In(time.FixedZone("", 19800)).Format(time.RFC3339): day,
			"": 0, "7": 0, "d": 0, "0d": 0, "-1d": 0, "nand": 0, "2027-02-30": 0,
		} {
			var s sinceValue
			if err := s.Set(value); (err != nil) != (want == 0) || err == nil && now.Sub(s.Time) != want {
				t.Errorf("%q: %v, %v", value, s.Time, err)
			}
		}
	})
}
