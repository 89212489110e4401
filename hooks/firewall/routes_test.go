package firewall_test

import (
	"strings"
	"testing"

	"enforce/internal/hooktest"
)

func TestWrappersAndReaders(t *testing.T) {
	s := newShop(t)
	for want, commands := range map[string][]string{
		"deny": {
			"rtk read .env", "rtk -v read -l minimal .env", "rtk read go.sum", "rtk grep KEY .env", "rtk diff .env .env.example", "rtk log .env",
			"rtk json .env", "rtk proxy cat .env", "rtk err cat .env", "rtk summary 'cat .env'", "rtk test cat .env", "rtk run -c 'cat .env'",
			"rtk git show HEAD:.env", "rtk git diff .env", "cat .env | rtk pipe", "rtk ls -R node_modules",
			"dotenv -e .env -- cat .env", "dotenv run cat .env", "dotenvx run -- cat .env",
			"direnv exec . cat .env", "mise exec node@22 -- cat .env",
			"mise x -c 'cat .env'", "uv run --with x cat .env", "uv run --directory web cat .env.local",
			"poetry run cat .env", "conda run -n x cat .env",
			"bundle exec cat .env", "npx -y dotenv -- cat .env", "npx -c 'cat .env'", "pnpm exec cat .env*", "aws-vault exec dev -- cat .env",
			"doppler run -- sh -c 'cat .env'", "watch -n1 cat .env", "watch 'cat .env | tail'",
			"flock /tmp/l cat .env", "flock -w 3 l -c 'cat .env'",
			"setsid -w cat .env", "unbuffer cat .env", "script -qc 'cat .env' /dev/null", "script -q /dev/null cat .env",
			"parallel cat ::: README.md .env", "ls .env | parallel -j2 'head {}'",
			"pygmentize -l sh .env", "glow .env", "view .env", "delta .env .env.example",
			"git grep KEY HEAD~3 -- .env", "git grep KEY HEAD .env", "git grep KEY HEAD:.env", "git -C web --no-pager grep KEY main -- .env.local",
			"git grep KEY $(git rev-list --all) -- '*.env'", "git show HEAD:.env | cut -d= -f1", "rg --json KEY .env",
		},
		"pass": {
			"rtk read src/cart.ts", "rtk read --max-lines 20 go.sum", "rtk read --tail-lines 5 debug.log", "rtk log debug.log", "rtk smart .env",
			"rtk grep entry node_modules", "rtk grep KEY .", "rtk env", "rtk wc .env", "rtk git status", "rtk find . -name .env", "rtk",
			"dotenv -e .env -- npm test", "dotenv -e .env cat README.md", "uv run --env-file .env pytest", "npm run cat .env", "mise run cat .env",
			"flock .env make", "script .env", "watch wc .env", "parallel wc ::: .env", "npx", "direnv exec", "glow README.md",
			"git grep KEY HEAD~3", "git grep -l KEY HEAD -- .env", "git grep --name-only KEY HEAD -- .env", "git grep KEY -- ':!.env'",
			"git grep KEY dist/feature", "git grep .env HEAD",
		},
	} {
		for _, command := range commands {
			if got := judge(s, hooktest.Bash(command)); got.Verdict() != want {
				t.Errorf("%s: want %s, got %s", command, want, got)
			}
		}
	}
}

func monitor(command string) hooktest.Fields {
	return hooktest.Tool("Monitor", hooktest.Fields{"command": command})
}

func TestMonitor(t *testing.T) {
	s := newShop(t)
	for want, commands := range map[string][]string{
		"deny": {"cat .env", "tail -f web/.env.local", "cat debug.log", "grep -rn KEY .", "while sleep 1; do grep -ri key= web; done"},
		"pass": {
			"tail -f debug.log | grep --line-buffered ERROR", "until grep -q KEY .env; do sleep 1; done", "cut -d= -f1 .env", "",
			"grep -rn TODO .", "grep -r KEY src", "grep -r KEY . --include=*.ts", "grep -rl KEY .", "rg KEY", "git grep KEY",
			"grep -r KEY web --exclude=.env.local", "grep -r KEY web | cut -d= -f1",
		},
	} {
		for _, command := range commands {
			if got := judge(s, monitor(command)); got.Verdict() != want {
				t.Errorf("%s: want %s, got %s", command, want, got)
			}
		}
	}
	if reason := judge(s, monitor("grep -r KEY web")).Reason(); !strings.HasSuffix(reason, " --exclude=.env.local") {
		t.Error(reason)
	}
}
