package prices

import (
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"enforce/internal/disk"
	"enforce/internal/transcript"
)

var today = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)

// Claude Code itself priced this request at $0.004748.
func TestARecordedRequest(t *testing.T) {
	tokens := transcript.Tokens{Input: 12, Output: 40, CacheRead: 9000, CacheWrite: 300, CacheWriteHour: 200}
	request := transcript.Request{Model: "claude-opus-5-6", Tokens: tokens}
	if r, ok := new(List).Rates(request, today); !ok || math.Abs(r.Cost(request)-0.004748) > 1e-9 {
		t.Errorf("got %v", r.Cost(request))
	}
}

func TestRates(t *testing.T) {
	for _, c := range []struct {
		model string
		input int
		tier  transcript.Tier
		days  int
		want  float64
	}{
		{model: "us.anthropic.claude-haiku-4-5-20251001-v1:0", want: 1},
		{model: "anthropic/claude-opus-4.1", want: 15},
		{model: "claude-opus-4-0", want: 15},
		{model: "claude-3-7-sonnet-latest", want: 3},
		{model: "claude-opus-5[1m]", tier: transcript.Fast, want: 10},
		{model: "claude-haiku-5-5", input: 100_000, want: 0.1},
		{model: "claude-haiku-5-5", input: 100_001, want: 0.5},
		{model: "gpt-5.5", input: 300_000, tier: transcript.Flex, want: 5},
		{model: "gpt-5.5", tier: transcript.OtherTier},
		{model: "gemini-3.8-flash", want: 1.5},
		{model: "gemini-3.8-flash", days: -2, want: 0.75},
		{model: "claude-sonnet-5", tier: transcript.Fast},
		{model: "claude-opus"},
		{model: "model"},
		{model: ""},
	} {
		request := transcript.Request{Model: c.model, Tier: c.tier, Tokens: transcript.Tokens{CacheRead: c.input}}
		if r, ok := new(List).Rates(request, today.AddDate(0, 0, c.days)); ok != (c.want > 0) || math.Abs(r.Input*1e6-c.want) > 1e-9 {
			t.Errorf("%+v: got %+v, %v", c, r, ok)
		}
	}
}

func TestTheBuiltInListIsValid(t *testing.T) {
	if models, err := parse(builtIn); err != nil || len(models) < 70 {
		t.Errorf("%d models, %v", len(models), err)
	}
}

func load(t *testing.T, content string) (*List, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/"+File, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(disk.OS{}, dir)
}

func TestTheUsersFileComesFirst(t *testing.T) {
	for _, content := range []string{
		"model\tinput\toutput\nclaude-opus-5\t2\t8\nlocal\t0\t0\n",
		"\ufeff# ours\r\n\r\nOutput\tModel\tInput\t\r\n$8\t\"claude-opus-5\"\t 2.00 \t\r\n\t\t\t\r\n0\tLocal\t0",
		"Model\tInput\tOutput\tCache Read\nclaude-opus-5\t2\t8\t2\nlocal\t0\t0\n",
		"model          input  output\nclaude-opus-5  2      8\nlocal 0 0\n  \n",
	} {
		list, err := load(t, content)
		ours, _ := list.Rates(transcript.Request{Model: "claude-opus-5-20260724"}, today)
		free, priced := list.Rates(transcript.Request{Model: "local"}, today)
		other, _ := list.Rates(transcript.Request{Model: "gpt-5"}, today)
		isFree := priced && free == Rates{}
		if err != nil || ours != (Rates{2e-6, 8e-6, 2e-6, 2e-6}) || !isFree || other.Input == 0 {
			t.Errorf("%q: %+v, %+v, %+v, %v", content, ours, free, other, err)
		}
	}
}

func TestABadFileNamesItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"model,input,output\n":                                   `:1: "model,input,output" is not a column`,
		"model\tinput\toutput\n\nx\t1,25\t2\n":                   `:3: "1,25" is not a number`,
		"model\tinput\nx\t1\n":                                   ":2: output is missing",
		"model\tinput\toutput\n\t1\t2\n":                         ":2: the row names no model",
		"model\tinput\toutput\nx\t1\t2\t3\n":                     `:2: "3" is under no column`,
		"model\tinput\toutput\tfrom\nx\t1\t2\t1/2/27":            `:2: "1/2/27" is not a date`,
		"model\tinput\toutput\tlong_above_tokens\nx\t1\t2\t9000": ":2: long_input is missing",
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}
