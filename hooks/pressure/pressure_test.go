package pressure_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"enforce/hooks/pressure"
	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

type session struct {
	*hooktest.ScratchProject
	// assistant and boundary are recorded lines.
	assistant, boundary, transcript string
}

func newSession(t *testing.T) *session {
	t.Helper()
	s := &session{ScratchProject: hooktest.New(t)}
	for line := range strings.Lines(logtest.Load(t, "claude-code/transcripts/2222*.jsonl")[0]) {
		if gjson.Get(line, "type").Str == "assistant" {
			s.assistant = line
		} else if gjson.Get(line, "subtype").Str == "compact_boundary" {
			s.boundary = line
		}
	}
	return s
}

func (s *session) add(line string) {
	s.transcript += line
	s.Write("~/session.jsonl", s.transcript)
}

// respond adds a request that leaves the context at this size. It uses the one-hour cache.
func (s *session) respond(tokens int, changes hooktest.Fields) {
	line := s.assistant
	all := hooktest.Fields{"message.usage.cache_read_input_tokens": tokens - 352, "timestamp": s.Now.Format(time.RFC3339Nano)}
	for _, fields := range []hooktest.Fields{all, changes} {
		for path, value := range fields {
			var err error
			line, err = sjson.Set(line, path, value)
			s.Must(err)
		}
	}
	s.add(strings.TrimSpace(line) + "\n")
}

// prompt returns what the user and the agent are told.
func (s *session) prompt() (user, agent string) {
	reply := s.Fire("UserPromptSubmit", hooktest.Fields{"prompt": "Go on."}, pressure.Check)
	return gjson.Get(string(reply), "systemMessage").Str, reply.Advice()
}

func (s *session) expect(want string) {
	s.T.Helper()
	if user, agent := s.prompt(); !strings.Contains(user, want) || want == "" && user != "" || agent != "" {
		s.T.Errorf("want %q; the user got %q and the agent %q", want, user, agent)
	}
}

func TestEachThresholdIsToldOnce(t *testing.T) {
	s := newSession(t)
	s.expect("") // there is no transcript yet
	for _, step := range []struct {
		tokens int
		want   string
	}{
		{149_000, ""}, {160_000, "160k tokens, and every request carries all of it: about $0.03 each"}, {149_000, ""}, {249_000, ""},
		{250_000, "/compact"}, {520_000, "520k"}, {540_000, ""},
	} {
		s.respond(step.tokens, nil)
		s.expect(step.want)
	}
	s.add(s.boundary)
	s.expect("")
	s.respond(151_000, hooktest.Fields{"message.model": "claude-next"})
	s.expect("unpriced")
}

func TestOnlyTheMainConversationsRealRequestsCount(t *testing.T) {
	s := newSession(t)
	s.respond(200_000, nil)
	s.respond(900_000, hooktest.Fields{"isSidechain": true})
	s.respond(0, hooktest.Fields{"message.model": "<synthetic>", "message.usage": hooktest.Fields{"input_tokens": 0}})
	s.add(`{"type":"user","message":{"content":"` + strings.Repeat("x", 300_000) + `"},"toolUseResult":{"usage":{"input_tokens":5}}}` +
		"\n" + s.assistant[:700])
	s.expect("200k")
}

func TestAColdCache(t *testing.T) {
	fiveMinutes := hooktest.Fields{"message.usage.cache_creation.ephemeral_1h_input_tokens": 0}
	for i, c := range []struct {
		tokens  int
		changes hooktest.Fields
		idle    time.Duration
		want    string
	}{
		{100_000, nil, 61 * time.Minute, "expired after 61 minutes idle, so this request writes it again: about $0.80 in place of $0.02"},
		{100_000, nil, 59 * time.Minute, ""},
		{100_000, fiveMinutes, 6 * time.Minute, "about $0.50"},
		{100_000, fiveMinutes, 4 * time.Minute, ""},
		{100_000, hooktest.Fields{"message.usage": hooktest.Fields{"cache_read_input_tokens": 100_000}}, 2 * time.Hour, "has expired"},
		{20_000, nil, 5 * time.Hour, ""},
		{200_000, nil, 5 * time.Hour, "expired after 5 hours"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			s := newSession(t)
			s.respond(c.tokens, c.changes)
			s.Now = s.Now.Add(c.idle)
			s.expect(c.want)
			s.expect("")
		})
	}
}

func TestSwitches(t *testing.T) {
	s := newSession(t)
	s.Write(".enforce/config", "context-warn off\ncold-cache off\n")
	s.respond(900_000, nil)
	s.Now = s.Now.Add(24 * time.Hour)
	s.expect("")
}

func TestBudget(t *testing.T) {
	s := newSession(t)
	s.Write(".enforce/config", "budget 600k\ncontext-warn off\n")
	for _, step := range []struct {
		tokens int
		want   string
	}{{479_000, ""}, {480_000, "80% of its budget of 600k"}, {500_000, ""}, {20_000, ""}, {119_000, ""}, {120_000, "100%"}, {700_000, ""}} {
		s.respond(step.tokens, nil)
		reply := s.Fire("PostToolUse", hooktest.Bash("ls"), pressure.Budget)
		user := gjson.Get(string(reply), "systemMessage").Str
		if !strings.Contains(user, step.want) || !strings.Contains(reply.Advice(), step.want) || step.want == "" && reply != "" {
			t.Errorf("at %d: got %q", step.tokens, reply)
		}
		s.expect("") // it is not said again on the next prompt
	}
}

func TestBudgetInDollars(t *testing.T) {
	s := newSession(t)
	s.Write(".enforce/config", "budget $2.50\ncontext-warn off\n")
	// At this price each request below costs its output tokens, in tenths of a cent.
	s.Write("~/.config/enforce/prices.tsv", "model\tinput\toutput\nclaude-opus-5-6\t0\t1000\n")
	request := func(id string, output int) hooktest.Fields {
		return hooktest.Fields{"message.id": id, "message.usage.output_tokens": output}
	}
	expect := func(want string) {
		t.Helper()
		reply := s.Fire("PostToolUse", hooktest.Bash("ls"), pressure.Budget)
		if !strings.Contains(string(reply), want) || want == "" && reply != "" {
			t.Errorf("got %q, want %q", reply, want)
		}
	}
	s.respond(1000, request("copied", 9000).With("requestSessionId", "the parent"))
	s.respond(1000, request("a", 1))
	expect("")
	s.respond(1000, request("a", 1000)) // the same request, finished
	s.respond(1000, request("a", 1000))
	s.respond(1000, request("b", 990))
	expect("")

	whole := s.transcript
	s.respond(1000, request("c", 10))
	s.Write("~/session.jsonl", s.transcript[:len(whole)+200]) // half written
	expect("")
	s.add("")
	expect("about $2.00, over 80% of its budget of $2.50")

	s.respond(1000, request("d", 5000).With("message.model", "newer"))
	expect("newer is unpriced")
	expect("")

	main := s.transcript
	s.respond(1000, request("e", 500).With("isSidechain", true))
	s.Write("~/session/subagents/agent-1.jsonl", s.transcript[len(main):]) // and repeated in the main log
	expect("about $2.50, 100%")
}
