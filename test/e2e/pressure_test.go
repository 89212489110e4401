//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func sized(tokens int) turn {
	look := bash("ls")
	look.tokens = tokens
	return nextTurn(look)
}

func TestContextPressure(t *testing.T) {
	s := newShop(t)
	played := s.play(sized(100_000), sized(160_000), sized(170_000), nextTurn())
	told := fmt.Sprint(played.notices)
	if strings.Count(told, "the context is 160k tokens") == 0 || strings.Contains(told, "170k") || strings.Contains(told, "100k") {
		t.Errorf("the user was told: %s", told)
	}
	s.lacks(played.prompted, "the context is")
}

func TestAColdCache(t *testing.T) {
	s := newShop(t)
	s.play(sized(100_000))
	// The session is put back two hours, and resumed.
	now := time.Now().UTC().Format("2006-01-02T15")
	then := time.Now().UTC().Add(-2 * time.Hour).Format("2006-01-02T15")
	earlier := time.Now().UTC().Add(-time.Minute).Format("2006-01-02T15")
	s.Run("sh", "-c", `sed -i.bak -e "s/$0/$2/g" -e "s/$1/$2/g" "$HOME"/.claude/projects/*/*.jsonl`, now, earlier, then)
	s.args = []string{"--continue"}
	s.contains(fmt.Sprint(s.play(nextTurn()).notices), "has expired", "/compact")
}

func TestBudget(t *testing.T) {
	s := newShop(t)
	s.Write(".enforce/config", "budget 100k\n")
	played := s.play(sized(85_000), sized(90_000), sized(110_000), nextTurn())
	told := played.prompted
	for _, call := range played.calls {
		told += call.context
	}
	if strings.Count(told, "80% of its budget") != 1 || strings.Count(told, "100% of its budget") != 1 {
		t.Errorf("the agent was told: %s", told)
	}
	s.contains(fmt.Sprint(played.notices), "80% of its budget", "100% of its budget")
}

func TestTheBudgetIsToldInMidTurn(t *testing.T) {
	s := newShop(t)
	s.Write(".enforce/config", "budget 100k\n")
	steps := []*step{bash("sleep 1"), bash("sleep 1; false")}
	steps[0].tokens, steps[1].tokens = 85_000, 110_000
	s.play(nextTurn(steps...))
	s.contains(steps[0].context, "80% of its budget")
	s.contains(steps[1].context, "100% of its budget")
}

func TestABudgetInDollars(t *testing.T) {
	s := newShop(t)
	s.Write(".enforce/config", "budget $0.02\n")
	var steps []*step
	for _, name := range strings.Fields("a b c d e f g h i j") {
		steps = append(steps, bash("echo "+name))
	}
	s.play(nextTurn(steps...))
	s.contains(s.enforce("log"), "100% of its budget of $0.02")
}
