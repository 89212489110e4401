package pattern

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// automaton is a deterministic automaton that rules out text with no match, at one look-up for each byte. It gives the next
// state by byte and state. To stay small it takes every assertion for met, and all characters beyond ASCII for one.
//
// It pays for a pattern with no literal in it: on 2 GB of logs, `grep --tools` takes 4.7 s of processor time with it,
// and 12.4 s with package regexp alone.
type automaton [256][256]uint8

// mayMatch is the state after what could be a match. It also stands for those that there is no room for.
const mayMatch = 255

// instructionSet has a byte for each of a program's instructions, which is 1 if a match can have come so far.
type instructionSet []byte

// add adds an instruction, and those that follow it without a character.
func (set instructionSet) add(prog *syntax.Prog, pc uint32) {
	if set[pc] == 1 {
		return
	}
	set[pc] = 1
	switch inst := &prog.Inst[pc]; inst.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		set.add(prog, inst.Arg)
		set.add(prog, inst.Out)
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		set.add(prog, inst.Out)
	default:
	}
}

// accepts reports whether an instruction may take a character, where [utf8.RuneSelf] stands for all beyond ASCII.
func accepts(inst *syntax.Inst, c rune) bool {
	if c < utf8.RuneSelf {
		return inst.MatchRune(c)
	}
	return slices.Max(inst.Rune) >= c || syntax.Flags(inst.Arg)&syntax.FoldCase != 0
}

// newAutomaton returns nil for a program that needs no character to match.
func newAutomaton(prog *syntax.Prog) *automaton {
	match := slices.IndexFunc(prog.Inst, func(inst syntax.Inst) bool { return inst.Op == syntax.InstMatch })
	start := make(instructionSet, len(prog.Inst))
	start.add(prog, uint32(prog.Start))
	if start[match] == 1 {
		return nil
	}
	a := new(automaton)
	states := []instructionSet{start}
	numbers := map[string]uint8{string(start): 0}
	next := make(instructionSet, len(start))
	for from := 0; from < len(states); from++ {
		var waiting []*syntax.Inst
		for pc, reached := range states[from] {
			if reached == 1 && len(prog.Inst[pc].Rune) > 0 {
				waiting = append(waiting, &prog.Inst[pc])
			}
		}
		for c := range rune(utf8.RuneSelf + 1) {
			copy(next, start)
			if c == utf8.RuneSelf { // it may be only a further byte of the same character
				copy(next, states[from])
			}
			for _, inst := range waiting {
				if accepts(inst, c) {
					next.add(prog, inst.Out)
				}
			}
			to, known := numbers[string(next)]
			if !known {
				to = mayMatch
				if next[match] == 0 && len(states) < mayMatch {
					to = uint8(len(states))
					numbers[string(next)] = to
					states = append(states, slices.Clone(next))
				}
			}
			a[c][from] = to
		}
	}
	for c := utf8.RuneSelf + 1; c < len(a); c++ {
		a[c] = a[utf8.RuneSelf]
	}
	return a
}

func (a *automaton) in(s string) bool {
	var state uint8
	for i := range len(s) {
		state = a[s[i]][state]
		if state == mayMatch {
			return true
		}
	}
	return false
}
