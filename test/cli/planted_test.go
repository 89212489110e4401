package cli_test

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/state"
)

// The planted values have no vendor's shape, and nothing beside them says that they are secret.
const (
	plantedInMain     = "quokka7marble3fjord"
	plantedInWorktree = "wombat4velvet9gorge"
)

// projectWithSecrets is a project whose files, history and sessions quote the values in its .env files.
type projectWithSecrets struct {
	*hooktest.ScratchProject
	worktree string
}

func newProjectWithSecrets(t *testing.T) projectWithSecrets {
	p := projectWithSecrets{ScratchProject: hooktest.New(t)}
	p.worktree = filepath.Dir(p.Root) + "/fix-" + plantedInMain
	const v = plantedInMain
	p.WriteAll(map[string]string{
		".env": "DB_PASSWORD=" + v + "\nPORT=3000\n", ".gitignore": ".env\n", ".enforce/config": "colour " + v + "\n",
		"package.json": `{"description":"Sells ` + v + `","scripts":{"test:` + v + `":"x"}}`, "src/" + v + ".ts": "connect('" + v + "')\n",
		"src/cart.ts": "open('" + v + "')\n", "data/" + v + ".csv": strings.Repeat("1,2,3\n", 60_000),
		".mcp.json":             `{"mcpServers":{"` + v + `":{"command":"x"}}}`,
		".claude/settings.json": "{\n  \"enableAllProjectMcpServers\": true,\n  \"model\": \"" + v + "\"\n}\n",
		"CLAUDE.md": "# Rules\n\n## For " + v + "\n\n- Never run `deploy`.\n- Greet " + v + " first.\n- Greet " + v + " first.\n" +
			"- See `src/gone-" + v + ".ts`.\n\n@docs/" + v + ".md\n",
		"docs/" + v + ".md": "- Mind " + v + " always.\n",
	})
	p.Git("init", "-q")
	p.Git("add", ".")
	p.Git("commit", "-qm", "Open with "+v)
	p.Git("worktree", "add", "-q", "-b", "try-"+v, p.worktree)
	p.Write(p.worktree+"/.env", "QUEUE_PASSWORD="+plantedInWorktree+"\n")
	p.Write("~/other/.git/HEAD", "")
	for id, dir := range map[string]string{"aa": p.Root, "bb": p.Root, "cc": p.worktree, "dd": p.worktree} {
		p.logSession(id, dir, plantedInMain)
		p.logSession(id+"2", dir, plantedInWorktree)
	}
	return p
}

// logSession logs a session that quotes a value everywhere, also across each length at which a report cuts its text.
func (p projectWithSecrets) logSession(id, dir, v string) {
	s := logtest.New(p.ScratchProject, id)
	s.Dir = dir
	s.Now = time.Now().Add(-10 * time.Minute)
	s.Prompt(strings.Repeat("use "+v+" ", 40)).Say("I will use " + v)
	s.Next = hooktest.Fields{"message.model": "local-" + v}
	s.Create("src/cart.ts", "open('"+v+"')\n").Create("src/"+v+".ts", "connect('"+v+"')\n")
	s.Edit("src/"+v+".ts", "connect", "dial").Edit("src/"+v+".ts", "dial", "connect")
	s.Read("src/"+v+".ts", strings.Repeat("// "+v+"\n", 2000)).Read(".env", "DB_PASSWORD="+v+"\n")
	s.Call("mcp__"+v+"__look", hooktest.Fields{"query": v}, "found "+v, nil)
	s.Run("git switch -c try-"+v, "Switched to try-"+v).Run("cat .env", "DB_PASSWORD="+v)
	s.Run("echo "+strings.Repeat(v+" ", 20), strings.Repeat(v+"\n", 1000))
	for range 3 {
		s.Fail("make test-"+v, "error: "+strings.Repeat("refused "+v+" ", 20))
	}
	s.Run("deploy "+v, "done").Save()
}

// storeDecision logs one as a hook did before the value was known.
func (p projectWithSecrets) storeDecision() {
	store := state.Open(p.Project().StateDir, time.Now(), time.Second)
	store.Log(state.LogEntry{
		Time: time.Now(), Session: "gone", Event: "PreToolUse", Check: "firewall", Action: "deny",
		Subject: "cat " + plantedInMain, Detail: "it shows " + plantedInMain, Source: "/" + plantedInMain,
	})
	p.Must(errors.Join(store.Save(), store.Close()))
	fault := fmt.Sprintf(`{"format":1,"time":%q,"event":"PreToolUse","error":"no %s"}`, time.Now().Format(time.RFC3339), plantedInMain)
	p.Write(p.Project().StateDir+"/errors.log", fault+"\n")
}

// expectNone also looks for a value's start, which is what a cut would leave.
func (p projectWithSecrets) expectNone(where, content string) {
	p.T.Helper()
	for _, v := range []string{plantedInMain, plantedInWorktree} {
		if at := strings.Index(content, v[:7]); at >= 0 {
			p.T.Errorf("%s shows a planted value: %q", where, content[max(at-80, 0):min(at+40, len(content))])
		}
	}
}

// commandLines has at least one for each verb. Those with "$" in place of --json are run with and without it.
func commandLines() []string {
	return []string{
		"sessions $", "usage $", "usage --by model $", "usage --by project --csv", "stats $", "digest $", "friction $", "backtest $",
		"receipt aa0 --timeline $", "receipt cc2 --timeline $", "rca aa2 $", "rca cc0 $", "rca dd2 --prompt", "changes aa0 $", "changes cc2 $",
		"show aa0 --tools $", "show cc2 --tools $", "show dd0 --tools --markdown", "snap --family $", "grep --tools -C 1 --limit 0 e $",
		"blame src/cart.ts $", "blame src/cart.ts:1 $", "blame src/" + plantedInMain + ".ts $", "authorship $", "log $",
		"watch --once $", "watch --rescue", "doctor $", "doctor --fix --dry-run $", "doctor --ci $", "context $", "context src $",
		"context --write --dry-run", "instructions audit $", "instructions ablate $", "instructions apply --dry-run $",
		"repair $", "repair auto --dry-run $", "firewall --from aa0 $", "firewall --dry-run connect $", "status $", "mode",
		"check data/" + plantedInMain + ".csv $", "check --command cat${IFS}" + plantedInMain + "/.env $", "check " + plantedInMain + "/.env $",
		"install --dry-run", "uninstall --dry-run", "import .gitignore --dry-run", "import " + plantedInMain, "skill install --dry-run",
		"baton list $", "shield list $", "shield -- cat src/cart.ts", "shield last $", "version", "help", "completion bash",
	}
}

// unlisted are the verbs that show nothing of a project, or that keep running and are tried apart.
const unlisted = "demo tail serve mcp"

func (p projectWithSecrets) runVerbs() {
	enforce := func(dir string, args []string) {
		cmd := p.Command(bin+"/enforce", args...)
		cmd.Dir = p.Path(dir)
		out, _ := cmd.CombinedOutput()
		p.expectNone(fmt.Sprint("in ", filepath.Base(dir), ", ", args), string(out))
		if cmd.ProcessState.ExitCode() > 1 {
			p.T.Errorf("%v did not run: %s", args, out)
		}
	}
	for _, line := range commandLines() {
		line, hasJSON := strings.CutSuffix(line, " $")
		args := strings.Fields(line)
		enforce(".", args)
		if hasJSON {
			enforce(".", append(args, "--json"))
		}
		if slices.Contains(strings.Fields("sessions usage stats digest friction backtest receipt rca changes show grep log watch"), args[0]) {
			enforce("~/other", append(args, "--all"))
		}
	}
	enforce(p.worktree, []string{"status"})
	enforce(p.worktree, []string{"doctor"})
}

func (p projectWithSecrets) tail() {
	cmd := p.Command(bin+"/enforce", "tail", "cc2", "--tools", "--json")
	stdout, err := cmd.StdoutPipe()
	p.Must(err)
	p.Must(cmd.Start())
	for lines := bufio.NewScanner(stdout); lines.Scan() && !strings.Contains(lines.Text(), "deploy"); {
		p.expectNone("tail", lines.Text())
	}
	p.Must(cmd.Process.Kill())
	_ = cmd.Wait() // it was killed
}

func (p projectWithSecrets) callTools() {
	session := serve(p.ScratchProject, "--allow-run")
	calls := [][2]string{
		{"get_recap", `{"family":true}`}, {"search_sessions", `{"pattern":"e","tools":true}`}, {"show_session", `{"session":"cc2","tools":true}`},
		{"get_report", `{"report":"changes","target":"cc2"}`}, {"get_report", `{"report":"blame","target":"src/cart.ts"}`},
		{"get_doctor_findings", `{}`}, {"get_context_pack", `{}`}, {"get_verdict", `{"path":"` + plantedInMain + `/.env"}`},
		{"run_shielded", `{"command":"cat src/cart.ts"}`}, {"run_shielded", `{"command":"cat ` + plantedInMain + `/.env"}`},
		{"read_saved_output", `{"id":"last"}`},
	}
	for _, call := range calls {
		result, _ := callTool(p.T.Context(), session, call[0], call[1])
		p.expectNone(call[0], result)
	}
	for offered, err := range session.Tools(p.T.Context(), nil) {
		p.Must(err)
		if !slices.ContainsFunc(calls, func(call [2]string) bool { return call[0] == offered.Name }) {
			p.T.Errorf("%s is not tried", offered.Name)
		}
	}
}

// expectNoneIn reads every file in a folder, which must have some.
func (p projectWithSecrets) expectNoneIn(folder string) (all string) {
	p.Must(filepath.WalkDir(p.Path(folder), func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content := p.Read(file)
			p.expectNone(file, file+content)
			all += content
		}
		return err
	}))
	if all == "" {
		p.T.Errorf("%s is empty", folder)
	}
	return all
}

func (p projectWithSecrets) expectNoneAnywhere() {
	p.runVerbs()
	p.tail()
	p.callTools()
	p.RunIn("~/other", bin+"/enforce", "serve", "--all", "--export", p.Path("~/site"))
	pages := p.expectNoneIn("~/site")
	if !strings.Contains(pages, "I will use [redacted]") || !strings.Contains(pages, "Open with [redacted]") {
		p.T.Error("the pages lack the text around the values")
	}
	p.expectNoneIn(p.Project().User.Cache(p.Getenv))
}

func TestNoVerbShowsAValueFromAPrivateFile(t *testing.T) {
	p := newProjectWithSecrets(t)
	p.storeDecision()
	p.expectNoneAnywhere()
	if t.Failed() {
		return
	}
	t.Log("the values are rotated")
	p.Write(".env", "DB_PASSWORD=lemur5copper8ravine\n")
	p.Write(p.worktree+"/.env", "QUEUE_PASSWORD=otter2saffron6delta\n")
	p.Must(os.RemoveAll(p.Project().User.Cache(p.Getenv)))
	p.expectNoneAnywhere()
}

func TestEveryVerbIsGivenPlantedValues(t *testing.T) {
	help := hooktest.Bare(t).Run(bin+"/enforce", "help")
	for _, verb := range regexp.MustCompile(`(?m)^  (\S+)`).FindAllStringSubmatch(help, -1) {
		tried := slices.ContainsFunc(commandLines(), func(line string) bool { return strings.Fields(line)[0] == verb[1] })
		if !tried && !slices.Contains(strings.Fields(unlisted), verb[1]) {
			t.Errorf("commandLines lacks %s", verb[1])
		}
	}
}

func TestTheCacheForgetsAValueThatBecomesSecret(t *testing.T) {
	p := projectWithSecrets{ScratchProject: hooktest.New(t)}
	p.logSession("aa", p.Root, plantedInMain)
	lines := [][]string{{"sessions", "--json"}, {"usage", "--by", "model"}, {"blame", "src/cart.ts"}, {"backtest"}}
	for _, args := range lines {
		if out := p.Run(bin+"/enforce", args...); !strings.Contains(out, plantedInMain) {
			t.Errorf("%v hides what is not yet a secret: %s", args, out)
		}
	}
	p.Write(".env", "DB_PASSWORD="+plantedInMain+"\n")
	for _, args := range lines {
		p.expectNone(args[0], p.Run(bin+"/enforce", args...))
	}
	p.expectNoneIn(p.Project().User.Cache(p.Getenv))
}
