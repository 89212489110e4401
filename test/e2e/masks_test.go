//go:build e2e

package e2e

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"enforce/internal/privacy"
)

// These are made up, and none has a vendor's form or stands beside a telling name where it is printed.
const (
	dbPassword  = "plum-Otter-7731-velvet"
	urlPassword = "heron-Quilt-5520"
	shortPass   = "k9Tr0ub4"
	nestedKey   = "Zq7Lm2Xv9Rt4Kp8Wn3Hd6Bc1"
	oldSigning  = "Ys5Fg0JaTe8UoP3xVb7N"
	deployToken = "Rk4Wc9Hs2Md6Qx1Lz8Jv5Tb3"
	dbMask      = privacy.MaskStart + "DB_PASSWORD]"
)

var madeUpValues = []string{dbPassword, urlPassword, shortPass, nestedKey, oldSigning, deployToken}

func (s *shop) plantSecrets() {
	s.Write(".env", "PAYMENTS_SIGNING="+oldSigning+"\n")
	s.Git("add", "-f", ".env")
	s.Git("commit", "-qm", "add the settings")
	s.Git("rm", "-q", "--cached", ".env")
	s.Git("commit", "-qm", "stop tracking them")
	s.WriteAll(map[string]string{
		".env": "DB_PASSWORD=" + dbPassword + "\nDATABASE_URL=postgres://shop:" + urlPassword + "@db.internal/shop\nSHORT_PASS=" + shortPass +
			"\nPAYMENTS_SIGNING=\nPORT=3000\nNODE_ENV=development\n",
		"services/api/.env": "QUEUE_KEY=" + nestedKey + "\n", "src/db.ts": "connect('" + dbPassword + "')\nrun()\n",
		"~/server.sh": strings.ReplaceAll(mcpServer, "42 rows", "42 rows for "+dbPassword),
	})
	s.Env["DEPLOY_TOKEN"] = deployToken
}

// keepsNoSecret looks through all that enforce has stored.
func (s *shop) keepsNoSecret(folders ...string) {
	s.T.Helper()
	for _, folder := range folders {
		s.Must(filepath.WalkDir(s.Path(folder), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				s.lacks(path+"\n"+s.Read(path), madeUpValues...)
			}
			return err
		}))
	}
}

func TestNoOrdinaryRouteShowsAValue(t *testing.T) {
	s := newShop(t)
	s.plantSecrets()
	s.args = []string{"--allowedTools", "Grep,Glob", "--mcp-config", encode(fields{
		"mcpServers": fields{"db": fields{"command": "sh", "args": []string{s.Path("~/server.sh")}}},
	})}
	steps := []*step{
		bash("set -a; . ./.env; printenv"),
		bash(`. ./.env; echo "$DATABASE_URL" | cut -d: -f3 | cut -d@ -f1; echo "x${SHORT_PASS}x"`),
		bash("cp .env ~/copy && cat ~/copy"),
		bash("./deploy 2>/dev/null; sh -c '. services/*/.env; echo $QUEUE_KEY'"),
		bash("git log -p | grep PAYMENTS"),
		bash(". ./.env; echo $DB_PASSWORD; seq 20000; echo $DB_PASSWORD"),
		bash("grep -r --color=always Otter src"),
		s.read("src/db.ts"),
		{tool: "Grep", input: fields{"pattern": "connect", "output_mode": "content"}},
		{tool: "mcp__db__query", input: fields{}},
	}
	inSubagent := bash(". ./.env; echo $DB_PASSWORD")
	played := s.play(nextTurn(append(steps, subagent("Look.", inSubagent))...), turn{prompt: "/compact"}, nextTurn(bash("true")))
	s.lacks(played.sent.String(), madeUpValues...)
	for _, step := range append(steps, inSubagent) {
		s.contains(step.result, privacy.MaskStart)
	}
	s.contains(steps[0].result, "DB_PASSWORD="+dbMask, "DEPLOY_TOKEN="+privacy.MaskStart, "PORT=3000", "NODE_ENV=development",
		"@db.internal/shop")
	if long := steps[5].result; len(long) > 3000 {
		t.Errorf("a long output has grown to %d bytes", len(long))
	}
	s.enforce("serve", "--export", s.Path("~/pages"))
	s.keepsNoSecret("~/pages", "~/.local/state/enforce", "~/.cache/enforce")
}

func TestWhatABackgroundCommandPrintsShowsNoValue(t *testing.T) {
	s := newShop(t)
	s.plantSecrets()
	watch := monitor(`. ./.env; echo "login $DB_PASSWORD"; sleep 1; echo ready; touch printed`)
	watch.input["timeout_ms"] = 60_000
	background := bash(". ./.env; echo login $DB_PASSWORD; grep -r PORT .; touch ended")
	background.input["run_in_background"] = true
	output := bash(`cat "$TMPDIR"/claude-*/*/*/tasks/*.output`)
	played := s.play(nextTurn(watch, background, bash("until [ -e printed -a -e ended ]; do sleep 0.2; done; sleep 1"), output, bash("true")))
	s.lacks(played.sent.String(), dbPassword, ".env:PORT=3000")
	s.contains(output.result, "login "+dbMask)
	s.contains(s.enforce("log"), "held lines that show DB_PASSWORD")
}

func TestTheOutputOfASkillsCommandsIsMasked(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			s := newShop(t)
			s.plantSecrets()
			program, err := exec.LookPath(shell)
			s.Must(err)
			s.Env["SHELL"] = program
			const body = "description: Look around\nallowed-tools: Bash\n---\nFirst !`sh show.sh`\nThen !`sleep 1; sh show.sh | cat`\n"
			s.WriteAll(map[string]string{
				"show.sh": ". ./.env; echo $DB_PASSWORD", ".claude/skills/peek/SKILL.md": "---\nname: peek\n" + body,
				".claude/commands/glance.md": "---\n" + body,
			})
			skill := &step{tool: "Skill", input: fields{"skill": "peek"}}
			afterSkill := bash("sh show.sh")
			afterCommand := bash("sh ./show.sh")
			played := s.play(nextTurn(skill, afterSkill), turn{"/glance", []*step{afterCommand}})
			s.lacks(played.sent.String(), dbPassword)
			s.contains(skill.seen(), "First "+dbMask, "Then "+dbMask)
			// The hook explains its masks and the trap cannot, so the trap is back to failures only.
			s.expect("AA", afterSkill, afterCommand)
		})
	}
}

func TestWhatIsNoSecretArrivesWhole(t *testing.T) {
	s := newShop(t)
	const head = "apiVersion: v1\nmetadata:\n  namespace: shop\n"
	files := map[string]string{
		".env.example": "DB_PASSWORD=\nPORT=3000\n", ".env.test": "LOG_LEVEL=debug\nDB_PASSWORD=postgres\n", "k8s/service.yaml": head,
		"server.pem":   "-----BEGIN CERTIFICATE-----\n" + nestedKey[1:] + oldSigning[1:] + "\n-----END CERTIFICATE-----\n",
		"src/login.py": "password = request.form['password']\n", "locales/en/secrets.json": `{"hint": "Forgot your password?"}` + "\n",
	}
	s.WriteAll(files)
	s.Git("add", ".")
	s.plantSecrets()
	s.Write("k8s/secrets.yaml", head+"stringData:\n  password: "+dbPassword+"\n")
	steps := map[string]*step{}
	var all []*step
	for name := range files {
		steps[name] = bash("cat " + name + "; git diff --stat | tail -1; grep -rn nothing . | sort")
		all = append(all, steps[name])
	}
	s.play(nextTurn(all...))
	for name, content := range files {
		s.contains(steps[name].result, strings.TrimSpace(content))
		s.lacks(steps[name].seen(), "enforce")
	}
}

func TestAFileWithAMaskCanBeEditedAndKeepsItsValue(t *testing.T) {
	s := newShop(t)
	s.plantSecrets()
	edit := func(old, text string) *step {
		return &step{tool: "Edit", input: fields{"file_path": s.Path("src/db.ts"), "old_string": old, "new_string": text}}
	}
	steps := []*step{
		s.read("src/db.ts"), s.write("src/db.ts", "connect('"+dbMask+"')\nrun(1)\n"), edit("run()", "run(2)"),
		bash("cat > src/db.ts <<'END'\nconnect('" + dbMask + "')\nEND"), edit("run(2)", "run(3)"),
	}
	played := s.play(nextTurn(steps...), nextTurn(bash("true")))
	s.expect("AD.D.", steps...)
	s.lacks(played.sent.String(), dbPassword)
	if got := s.Read("src/db.ts"); got != "connect('"+dbPassword+"')\nrun(3)\n" {
		t.Errorf("the file is now %q", got)
	}
}

func TestOtherAgentsGetMasks(t *testing.T) {
	eachClient(t, func(s clientShop) {
		s.plantSecrets()
		steps := []*step{
			s.shell(". ./.env; echo using $DB_PASSWORD"), s.shell(". ./.env; echo refused $DB_PASSWORD; exit 3"),
			s.client.read("src/db.ts"),
		}
		if s.search != nil {
			steps = append(steps, s.search("connect"))
		}
		if s.name != "pi" {
			steps = append(steps, s.serve()("query", fields{}))
			s.Write("~/server.sh", strings.ReplaceAll(mcpServer, "42 rows", "42 rows for "+dbPassword))
		}
		copied := s.client.write("src/copy.ts", dbMask)
		m := s.run(false, "Look.", append(steps, copied)...)
		s.lacks(m.conversation, dbPassword)
		for _, step := range steps {
			s.contains(step.result, dbMask)
		}
		s.contains(copied.result, "is a mask")
		s.absent("src/copy.ts")
	})
}
