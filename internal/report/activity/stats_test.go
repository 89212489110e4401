package activity_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report/activity"
	"enforce/internal/reporttest"
)

func TestStatsCountAMinuteOnce(t *testing.T) {
	shop := hooktest.New(t)
	midnight := time.Date(2027, 1, 2, 0, 0, 0, 0, time.Local)
	typed := func(s *logtest.Session) string {
		return strings.ReplaceAll(s.Text(), `"sdk-cli"`, `"cli"`)
	} // the recorded lines are from claude -p
	// The minutes are those of the user's prompts, and negative, of the agent's replies. 100 is midnight.
	session := func(name, dir string, minutes ...int) *logtest.Session {
		s := logtest.New(shop, name)
		s.Dir += dir
		for _, m := range minutes {
			s.Now = midnight.Add(time.Duration(max(m, -m)-100)*time.Minute - 5*time.Second)
			if m > 0 {
				s.Prompt("Go on.")
			} else {
				s.Say("Done.")
			}
		}
		if file := s.Save(); name != "eeee" {
			shop.Write(file, typed(s))
		}
		return s
	}
	first := session("aaaa", "", 90, -95, 98, -106, -114, 116, -120, 150, -151) // 30 minutes over midnight, a pause, and one more
	shop.Write(first.Fork("bbbb").Save(), typed(first.Fork("bbbb")))
	session("eeee", "", 600, -601, 605, -606) // a script's
	session("cccc", "", 110, -118, -125)
	session("dddd", "-other", 120, -129)
	q := reporttest.QueryAll(shop)
	describe := func(all ...activity.WorkTime) (s string) {
		for _, w := range all {
			s += fmt.Sprint(w.Day, " ", time.Duration(w.Active), " ", time.Duration(w.Human), " ", w.Prompts, " ", w.Sessions, "; ")
		}
		return s
	}
	for range 2 { // the second comes from the cache
		s := activity.NewStats(q, 10*time.Minute)
		got, want := describe(append(s.Rows, s.Days[1], s.Totals)...), "2027-01-01 10m0s 8m0s 2 1; 2027-01-02 28m0s 10m0s 3 3; "+
			"2027-01-02 9m0s 0s 1 1; 2027-01-02 32m0s 10m0s 4 4;  42m0s 18m0s 6 4; "
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	q.Since = midnight.Add(12 * time.Minute)
	if got := describe(activity.NewStats(q, time.Hour).Totals); got != " 41m0s 38m0s 3 4; " {
		t.Errorf("got %s", got)
	}
}
