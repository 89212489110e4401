package state

import (
	"bytes"
	"os"
	"reflect"
	"testing"
	"time"
)

// A sample pairs records of a store with the values that a file in testdata has for them. No two fields
// have the same value, and lists have enough items to tell the booleans apart.
type sample func(*Store) []samplePair

type samplePair struct{ stored, want any }

func second(n int) time.Time { return noon.Add(time.Duration(n)*time.Second + time.Duration(n)) }

// releasedSample is testdata/format1.db, which the first release wrote.
func releasedSample(s *Store) []samplePair {
	return []samplePair{
		{s.Loops(thread), &LoopHistory{
			Prompt: "prompt",
			Failures: []CallFailure{
				{
					Call: 1, Step: 2, Label: "make", KeyLine: "é", ErrorHash: 3, KeyLineHash: 4, LastLineHash: 5, TrimHash: 6,
					Streak: 7, Rounds: 8, Began: second(1), At: second(2), Stale: true,
				},
				{ReadOnly: true},
				{ErrorUnseen: true},
				{Rejected: true},
			},
			RecentCalls: []uint64{9, 1 << 63}, Advised: RecentHashes{10}, AdvisedLoops: []AdvisedLoop{{Call: 11, Text: "looped"}},
		}},
		{s.Notes(thread), &Notes{
			FromStart:   true,
			Requests:    []Note{{Text: "request", At: second(3)}},
			Constraints: []Note{{Text: "constraint", At: second(4)}},
			Files:       []Note{{Text: "file", At: second(5)}},
			Todos:       []Todo{{ID: "id", Text: "todo", Started: true}},
		}},
		{s.Notes(Thread{Session: "session"}), &Notes{Planned: true}},
		{s.Snapshot(thread), &CompactionSnapshot{Text: "snapshot", At: second(6)}},
		{s.CutReads(thread), &CutReads{Files: []TruncatedFile{{Path: 12, Lines: 13, Seen: []LineRange{{From: 14, To: 15}}, Warned: true}}}},
		{s.Usage(thread), &SessionUsage{
			ThresholdsPassed: 16, ExpiredRequest: second(7), Context: 17, Dropped: 18, Budget: 19, PercentReported: 20, Spent: 5e9,
			LogPositions: []LogPosition{{Path: 21, Offset: 22, Request: 23, Output: 24}}, UnpricedReported: true,
		}},
		{s.Questions(thread), &UserQuestions{Asked: RecentHashes{25}, Answered: RecentHashes{26, 27}}},
		{s.TaskExceptions(thread), &RecentHashes{28}},
		{s.Batons(thread), &RecentHashes{29}},
		{s.Deliveries(), &RecentHashes{30}},
		{s.LastEdit(), &LastEdit{At: second(8), By: 31}},
	}
}

// sampleEntry is the one decision in each file.
var sampleEntry = LogEntry{
	Time: second(9), Session: "session", Agent: "agent", Event: "before-tool", Check: "firewall", Action: "deny", Audit: true,
	Subject: ".env", Detail: "private", Spared: 32, Added: 33, Source: "/shop/big.log",
}

// additionsSample is testdata/format1-additions.db, with the records and fields that format 1 has gained since.
func additionsSample(s *Store) []samplePair {
	return []samplePair{
		{s.Loops(thread), &LoopHistory{Prompt: "prompt", TranscriptOffset: 34}},
		{s.HeldPrompts(), &RecentHashes{35}},
		{s.ExitTrap(), &ExitTrap{
			Written: second(10), Failed: second(11), Outcome: TrapFoundNothing,
			Runs: []TrapRun{{Key: 36, At: second(12), Outcome: TrapFoundOutput}, {Outcome: TrapAbsent}},
		}},
	}
}

func writeSample(t *testing.T, dir string, records sample) {
	t.Helper()
	must(t, update(dir, noon, func(s *Store) {
		for _, pair := range records(s) {
			reflect.ValueOf(pair.stored).Elem().Set(reflect.ValueOf(pair.want).Elem())
		}
		s.Log(sampleEntry)
	}))
}

func checkSample(t *testing.T, dir string, records sample) {
	t.Helper()
	entries, err := Decisions(dir, 0)
	must(t, err)
	must(t, update(dir, noon, func(s *Store) {
		for _, pair := range append(records(s), samplePair{entries, []LogEntry{sampleEntry}}) {
			if !reflect.DeepEqual(pair.stored, pair.want) {
				t.Errorf("\n got %+v\nwant %+v", pair.stored, pair.want)
			}
		}
	}))
}

// folderWith returns a state folder that has a copy of a file in testdata.
func folderWith(t *testing.T, sampleFile, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + sampleFile)
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(dir+name, data, 0o600))
	return dir
}

func TestStoredSamplesAreRead(t *testing.T) {
	checkSample(t, folderWith(t, "format1.db", dbFile), releasedSample)
	checkSample(t, folderWith(t, "format1-additions.db", dbFile), additionsSample)
}

func TestTheReleasedErrorLogIsReadAndWrittenAlike(t *testing.T) {
	released := folderWith(t, "errors.log", faultFile)
	faults, err := Faults(released)
	must(t, err)
	want := LogEntry{Time: second(1).UTC(), Event: "prompt", Action: "error", Detail: `read "a": denied`}
	if len(faults) != 1 || faults[0] != want {
		t.Errorf("got %+v", faults)
	}
	dir := t.TempDir()
	must(t, LogFault(dir, want.Time, want.Event, want.Detail))
	before, err := os.ReadFile(released + faultFile)
	must(t, err)
	now, err := os.ReadFile(dir + faultFile)
	must(t, err)
	if !bytes.Equal(before, now) {
		t.Errorf("wrote %s", now)
	}
}

// markSetFields notes for each field within v whether it has been seen with a value other than zero.
func markSetFields(v reflect.Value, set map[string]bool) {
	v = reflect.Indirect(v)
	if v.Kind() == reflect.Slice {
		for _, item := range v.Seq2() {
			markSetFields(item, set)
		}
	}
	if v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]() {
		for field, value := range v.Fields() {
			name := v.Type().Name() + "." + field.Name
			set[name] = set[name] || !value.IsZero()
			markSetFields(value, set)
		}
	}
}

func TestTheSamplesHaveEveryKindAndField(t *testing.T) {
	s := Open("", noon, 0)
	set := map[string]bool{}
	markSetFields(reflect.ValueOf(sampleEntry), set)
	for _, pair := range append(releasedSample(s), additionsSample(s)...) {
		markSetFields(reflect.ValueOf(pair.want), set)
	}
	for name, isSet := range set {
		if !isSet {
			t.Errorf("no sample sets %s", name)
		}
	}
	keyBytes := map[byte]bool{}
	for _, l := range s.loaded {
		keyBytes[l.key[8]] = true
	}
	if len(keyBytes) != len(kindTable) || keyBytes[0] {
		t.Errorf("the samples have the key bytes %v, for %d kinds", keyBytes, len(kindTable))
	}
}

func TestOnlyTheProjectsRecordsOutliveTheirThread(t *testing.T) {
	dir := folderWith(t, "format1.db", dbFile)
	writeSample(t, dir, additionsSample)
	later := noon.Add(2 * MaxAge)
	must(t, update(dir, later, func(s *Store) { s.Log(LogEntry{Time: later}) }))
	kept := ""
	must(t, update(dir, later, func(s *Store) {
		s.db.use(func(t buckets) error {
			for kind := range kindCount {
				if key := kind.key(thread); t.bucket(key).Get(key[:]) != nil {
					kept += string(key[8:])
				}
			}
			return nil
		})
	}))
	if kept != "dpex" {
		t.Errorf("kept the kinds %q", kept)
	}
}
