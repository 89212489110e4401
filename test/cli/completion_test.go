package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"enforce/internal/hooktest"
)

// Each shell loads its script as the help says, and prints the line in $LINE as one Tab leaves it.
// bash and zsh complete only at a terminal, which zsh's zpty module gives them.
func TestCompletionInRealShells(t *testing.T) {
	const atTerminal = `zmodload zsh/zpty; zpty shell %q
echoing='enforce() { if [[ $1 == completion ]]; then command enforce "$@"; else echo "got:" enforce "$@" :end; fi; }'
zpty -w shell %q"; $echoing"'; echo re""ady'
zpty -r shell out '*ready*'
zpty -w shell "$LINE"$'\t'
zpty -r shell out '*got: *:end*'
zpty -d shell
print -r -- ${${out##*got: }%%%% :end*}`
	const byFpath = "mkdir -p ~/f; enforce completion zsh >~/f/_enforce; fpath+=(~/f); autoload compinit; compinit -uD"
	for name, command := range map[string][]string{
		"bash":      {"zsh", "-fc", fmt.Sprintf(atTerminal, "bash --norc", "source ~/bashrc")},
		"zsh":       {"zsh", "-fc", fmt.Sprintf(atTerminal, "zsh -f", "source ~/zshrc")},
		"zsh fpath": {"zsh", "-fc", fmt.Sprintf(atTerminal, "zsh -f", byFpath)},
		"fish": {"fish", "--no-config", "-c", `enforce completion fish | source
echo (string replace -r '\S*$' '' $LINE)(complete -C $LINE | string split -f1 \t)`},
		"powershell": {"pwsh", "-NoProfile", "-Command", `enforce completion powershell | Out-String | iex
$r = TabExpansion2 $env:LINE $env:LINE.Length
$env:LINE.Substring(0, $r.ReplacementIndex) + ($r.CompletionMatches.CompletionText -replace '^\./')`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := hooktest.Bare(t)
			s.Write("rules.txt", "")
			s.Write("~/bashrc", `eval "$(enforce completion bash)"`)
			s.Write("~/zshrc", `autoload compinit; compinit -u; eval "$(enforce completion zsh)"`)
			s.Env["PATH"] = bin + ":/usr/bin:/bin"
			s.Env["TERM"] = "dumb"
			s.Env["HISTFILE"] = "" // or bash would write it as the folder is being removed
			s.Env["POWERSHELL_TELEMETRY_OPTOUT"], s.Env["POWERSHELL_UPDATECHECK"] = "1", "Off"
			for line, want := range map[string]string{
				"enforce unin":                       "enforce uninstall",
				"enforce install --dr":               "enforce install --dry-run",
				"enforce install --user --agent gem": "enforce install --user --agent gemini",
				"enforce mode au":                    "enforce mode audit",
				"enforce shield sea":                 "enforce shield search",
				"enforce import rul":                 "enforce import rules.txt",
				"enforce import ":                    "enforce import rules.txt",
			} {
				s.Env["LINE"] = line
				if out, err := s.Command(command[0], command[1:]...).CombinedOutput(); err != nil || strings.TrimSpace(string(out)) != want {
					t.Errorf("%s: got %q, %v", line, out, err)
				}
			}
		})
	}
}

func TestCompletionOffersWhatTheHelpLists(t *testing.T) {
	s := hooktest.New(t)
	firstWords := func(indent string, args ...string) (words []string) {
		out, err := s.Command(bin+"/enforce", args...).Output()
		s.Must(err)
		for line := range strings.Lines(string(out)) {
			if word := strings.Fields(line); strings.HasPrefix(line, indent) && word[0] != "--help" {
				words = append(words, word[0])
			}
		}
		return words
	}
	offer := func(words ...string) []string {
		return firstWords("", append([]string{"completion", "--offer", "--"}, words...)...)
	}
	verbs := firstWords("  ", "help")
	if got := offer(""); !slices.Equal(got, verbs) || !slices.Contains(verbs, "install") {
		t.Errorf("got %s, want %s", got, verbs)
	}
	for _, verb := range verbs {
		if got, want := offer(verb, "-"), firstWords("  -", verb, "--help"); !slices.Equal(got, want) {
			t.Errorf("%s: got %s, want %s", verb, got, want)
		}
	}
	for line, want := range map[string]string{
		"install --agent claude,c": "claude,claude claude,codex claude,cursor", "install --agent a": "all", "usage --agent p": "pi",
		"usage --since -": "", "shield -- go -": "", "help vers": "version", "repair lar": "large-reads", "nothing x": "",
	} {
		if got := strings.Join(offer(strings.Fields(line)...), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
