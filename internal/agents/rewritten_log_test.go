package agents_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"enforce/internal/agents/claude"
	"enforce/internal/transcript"
)

func TestALogThatAnotherProgramWroteOutAgain(t *testing.T) {
	totals := func(log string) (tokens []int, err error) {
		err = claude.NewDecoder("", transcript.Usage, func(r *transcript.Record) bool {
			tokens = append(tokens, r.Request.Total())
			return true
		}).Read(strings.NewReader(log))
		return tokens, err
	}
	log := recorded(t, "claude-code/transcripts/1*.jsonl")
	want, _ := totals(log)
	got, err := totals(regexp.MustCompile(`_tokens":\d+`).ReplaceAllString(log, "$0.0"))
	if err != nil || len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("with decimals: got %v, %v; want %v", got, err, want)
	}
	_, err = totals(regexp.MustCompile(`"timestamp":"[^"]*"`).ReplaceAllString(log, `"timestamp":"01/02/2027 12:51:16"`))
	if err == nil || !strings.Contains(err.Error(), `"01/02/2027 12:51:16"`) {
		t.Errorf("with local dates: got %v", err)
	}
}
