package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/hooks/agent"
	"enforce/internal/rehearsal"
	"enforce/internal/setup"
	"enforce/policy"
)

func (a *app) demo() *ffcli.Command {
	return &ffcli.Command{
		ShortUsage: "enforce demo", FlagSet: flags(),
		ShortHelp: "watch each hook at work in a scratch project",
		LongHelp: "Plays an agent's calls to the real hooks and prints their answers. It needs no install and\n" +
			"touches none of your files.\n\nExample: enforce demo",
		Exec: withoutOperands(func(ctx context.Context) error {
			sandbox, err := rehearsal.New("", a.Getenv("PATH"))
			if err != nil {
				return err
			}
			defer sandbox.Close()
			programs, err := setup.PlanPrograms(policy.UserFolders{Bin: filepath.Join(sandbox.Home, policy.BinDir), State: sandbox.Home})
			if err != nil {
				return err
			}
			if err := programs.Copy(); err != nil {
				return err
			}
			a.verbatim = true // all that it shows is made up
			d := &demoPlayer{app: a, sandbox: sandbox}
			d.firewall(ctx)
			d.floods(ctx)
			d.loops(ctx)
			d.compaction(ctx)
			a.printf("\nNext: run `enforce install` in your project\n")
			return sandbox.Err
		}),
	}
}

// demoPlayer plays calls to the hooks and prints their replies.
type demoPlayer struct {
	*app
	sandbox *rehearsal.Sandbox
}

// show prints a step of the agent's and the hook's reply.
func (d *demoPlayer) show(step string, reply agent.Reply) {
	answer := "pass"
	if reply.Text != "" {
		answer = cmp.Or(reply.Verdict, "note")
	}
	d.printf("  %-7s %s\n", answer, step)
	for line := range strings.Lines(reply.Text) {
		d.printf("%s\n", strings.TrimRight("          | "+line, " \n"))
	}
}

func (d *demoPlayer) firewall(ctx context.Context) {
	d.printf("The firewall stops floods and secrets, and lets bounded looks and mere mentions pass.\n")
	for _, name := range []string{"src/cart.ts", "package-lock.json"} {
		d.show("Read "+name, d.sandbox.Before(ctx, d.sandbox.File("Read", name)))
	}
	for _, command := range []string{
		"head -n 50 package-lock.json", "cd src && cat ../.env", `git commit -m "stop reading .env"`, "rm .enforce/private.ignore",
	} {
		d.show("$ "+command, d.sandbox.Before(ctx, rehearsal.Bash(command)))
	}
}

func (d *demoPlayer) floods(ctx context.Context) {
	d.printf("\nLarge files and long logs are cut down, and nothing is lost.\n")
	var source, log strings.Builder
	body := strings.Repeat("  // one of the many steps in this long function\n", 200)
	for _, name := range []string{"total", "discount", "tax", "shipping", "refund"} {
		fmt.Fprintf(&source, "export function %s(cart: Cart) {\n%s}\n", name, body)
	}
	d.sandbox.Write("src/prices.ts", source.String())
	d.show("Read src/prices.ts", d.sandbox.Before(ctx, d.sandbox.File("Read", "src/prices.ts")))
	d.show("Write src/prices.ts", d.sandbox.Before(ctx, d.sandbox.File("Write", "src/prices.ts")))
	for n := 1; n <= 600; n++ {
		fmt.Fprintf(&log, "compiling module %d\n", n)
		if n%100 == 50 {
			fmt.Fprintf(&log, "warning: module %d uses the old rates\n", n)
		}
	}
	run := func(command, output string) {
		d.show("$ "+command, d.sandbox.Succeed(ctx, rehearsal.Bash(command), output))
	}
	run("make build", log.String()+"built in 3s\n")
	run("grep -r KEY .", "./.env:API_KEY=not-a-real-key\n./README.md:Set API_KEY first.\n")
	run("go test ./... | tail", "--- FAIL: TestTotal (0.00s)\nFAIL\n")
}

func (d *demoPlayer) loops(ctx context.Context) {
	d.sandbox.NewSession()
	d.printf("\nThe loop guard stops one failure from being rerun with nothing changed.\n")
	request := "Fix the cart total. Never touch billing/rates.ts."
	d.show("> "+request, d.sandbox.Prompt(ctx, request))
	test := rehearsal.Bash("make test")
	for n := range 3 {
		d.show("$ make test (fails)", d.sandbox.Fail(ctx, test, fmt.Sprintf("FAIL total: want 3, got 1 (%d ms)", 12+n)))
	}
	d.show("$ make test", d.sandbox.Before(ctx, test))
	d.show("Edit src/cart.ts", d.sandbox.Succeed(ctx, d.sandbox.File("Write", "src/cart.ts"), ""))
	d.show("$ make test", d.sandbox.Before(ctx, test))
}

func (d *demoPlayer) compaction(ctx context.Context) {
	d.printf("\nYou are told when the context has grown costly, and the essentials survive compaction.\n")
	d.sandbox.Grow(180_000)
	d.show("> Now add tax.", d.sandbox.Prompt(ctx, "Now add tax."))
	instructions, restored := d.sandbox.Compact(ctx)
	d.show("/compact, to the summariser", instructions)
	d.show("afterwards, to the agent", restored)
}
