package session_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"enforce/internal/agents"
	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/pattern"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/explain"
	"enforce/internal/report/recall"
	"enforce/internal/report/spend"
	"enforce/internal/reporttest"
	"enforce/internal/session"
	"enforce/internal/transcript"
)

// memorySource keeps the default agent's logs in memory, as an archive would keep them in a store of its own.
type memorySource struct {
	// content has each log's text by its path.
	content map[string]string
	reads   atomic.Int32
}

func (m *memorySource) Logs(unreadable func(string, error)) []session.Log {
	var logs []session.Log
	for path, content := range m.content {
		if content == "" {
			unreadable(path, errors.New("it is damaged"))
			continue
		}
		logs = append(logs, session.Log{Agent: session.Agents()[0], Path: path, Size: int64(len(content)), Updated: time.Unix(2e9, 0)})
	}
	return logs
}

func (m *memorySource) Head(log session.Log) (transcript.Head, error) {
	decoder := agents.Default().Logs.Reader(log.Path, transcript.Usage, func(*transcript.Record) bool { return true })
	err := decoder.ReadHead(strings.NewReader(m.content[log.Path]))
	return decoder.Head, err
}

func (m *memorySource) Read(log session.Log, detail transcript.Detail, yield func(*transcript.Record) bool) (int, error) {
	m.reads.Add(1)
	decoder := agents.Default().Logs.Reader(log.Path, detail, yield)
	err := decoder.Read(strings.NewReader(m.content[log.Path]))
	return decoder.Malformed, err
}

func archive(s *logtest.Session) *memorySource {
	return &memorySource{content: map[string]string{"archive:" + s.ID + ".jsonl": s.Text()}}
}

func queryWith(shop *hooktest.ScratchProject, source session.Source) report.Query {
	q := reporttest.Query(shop)
	history, err := session.Open(q.History.Secrets, source)
	shop.Must(err)
	q.History = history
	return q
}

func sample(shop *hooktest.ScratchProject) *logtest.Session {
	return logtest.New(shop, "a").Prompt("Fix the cart's total.").Create("cart.go", "package cart\n").Fail("go test", reporttest.FailingTest)
}

// reports returns a report of each kind of reading, as JSON.
func reports(t *testing.T, q report.Query) string {
	t.Helper()
	s, err := q.Session("")
	if err != nil {
		t.Fatal(err)
	}
	word, err := pattern.Compile([]string{"cart"}, false, false)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal([]any{
		spend.NewUsage(q, spend.ByModel), spend.ListSessions(q), spend.NewReceipt(q, s, true), explain.NewRCA(q, s),
		explain.NewChanges(q, s), recall.Grep(q, recall.GrepOptions{Pattern: word, Tools: true}),
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func TestAnotherSourceGivesTheSameReportsAsTheFiles(t *testing.T) {
	shop := hooktest.New(t)
	log := sample(shop)
	archived := reports(t, queryWith(shop, archive(log)))
	log.Save()
	fromFile := reports(t, reporttest.Query(shop))
	if archived != fromFile || !strings.Contains(archived, "unresolved failure") {
		t.Errorf("from memory:\n%s\nfrom the file:\n%s", archived, fromFile)
	}
	if both := reports(t, queryWith(shop, archive(log))); both != fromFile {
		t.Errorf("a session that is in both is not counted once:\n%s\nwant\n%s", both, fromFile)
	}
}

func TestAnotherSourceIsReadAgainOnlyWhenItChanges(t *testing.T) {
	shop := hooktest.New(t)
	log := sample(shop)
	before := spend.NewUsage(queryWith(shop, archive(log)), spend.ByDay).Totals.Requests
	unchanged := archive(log)
	if again := spend.NewUsage(queryWith(shop, unchanged), spend.ByDay).Totals.Requests; again != before || unchanged.reads.Load() != 0 {
		t.Errorf("%d requests and then %d, after %d reads", before, again, unchanged.reads.Load())
	}
	grown := archive(log.Run("ls", "cart.go"))
	if after := spend.NewUsage(queryWith(shop, grown), spend.ByDay).Totals.Requests; after != before+1 {
		t.Errorf("%d requests and then %d", before, after)
	}
}

func TestAnotherSourceCanBeFollowed(t *testing.T) {
	shop := hooktest.New(t)
	log := sample(shop)
	q := queryWith(shop, archive(log))
	follower := recall.NewFollower(q, q.History.Sessions[0], recall.ConversationOptions{})
	var got []privacy.Text
	note := func(e recall.Entry) { got = append(got, e.Text) }
	follower.More(q.History.Sessions[0], note)
	follower.More(queryWith(shop, archive(log.Prompt("Go on."))).History.Sessions[0], note)
	if !slices.Equal(got, []privacy.Text{"Go on."}) {
		t.Errorf("got %q", got)
	}
}

func TestWhatAnotherSourceCannotReadIsNamed(t *testing.T) {
	q := queryWith(hooktest.New(t), &memorySource{content: map[string]string{"archive:lost": ""}})
	if got := fmt.Sprint(q.History.Problems()); !strings.Contains(got, "archive:lost could not be read in full: it is damaged") {
		t.Errorf("got %s", got)
	}
}
