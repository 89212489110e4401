package policy_test

import (
	"strings"
	"testing"

	"enforce/internal/disk"
	"enforce/internal/hooktest"
	"enforce/policy"
)

func TestAMistakeComesWithWhatToWrite(t *testing.T) {
	s := hooktest.Bare(t)
	s.Write("~/code/shop/.git/HEAD", "")
	s.Write("elsewhere/token", "")
	root := s.Path("~/code/shop")
	project := policy.Open(disk.OS{}, root, s.Getenv)
	for rule, want := range map[string]string{
		"*.{pem,key}":               "write a line for each: *.pem and *.key",
		"!{a, b}/x":                 "write a line for each: !a/x and !b/x",
		"log{1..3}":                 "such as [1-3]",
		`"my notes/"`:               "write my notes/",
		"'*.pem',":                  "write *.pem",
		"“.env”":                    "write .env",
		root + "/data/":             "write /data/",
		"!" + root + "/a.txt":       "write !/a.txt",
		s.Home + "/.kube/x":         "write ~/.kube/x",
		"/home/dev/.aws/":           "write ~/.aws/, or the path from the project's root",
		"/Users/dev/keys/*":         "write ~/keys/*, or the path from the project's root",
		`C:\Users\dev\.ssh\id`:      "write ~/.ssh/id, or the path from the project's root",
		"D:/keys/":                  "the home folder",
		s.Path("elsewhere/token"):   "the home folder",
		"$HOME/.aws/":               "write ~/.aws/",
		"${HOME}/.aws/":             "write ~/.aws/",
		`%USERPROFILE%\.aws\config`: "write ~/.aws/config",
		`$env:APPDATA\gh`:           "write ~/AppData/Roaming/gh",
		"$KEYS/a":                   "with ~/",
		"config/${stage}.json":      "with ~/",
		`~\.aws`:                    "write ~/.aws",
		`dist\app`:                  "write dist/app",
		"../api/.env":               "write ~/code/api/.env",
		"../../../x":                "the home folder",
		"a/../b/":                   "write /b/",
		"!./out":                    "write !/out",
		"a//b":                      "write /a/b",
		"*.pem, *.key":              "write a line for each: *.pem and *.key",
		"dist/ build/":              "write a line for each: dist/ and build/",
		"- .env":                    "write .env",
		"Read(./.env)":              "write .env",
		`.*\.pem$`:                  "a line for each choice",
		"// keys":                   "with #",
		"! a.env":                   "part of the name",
	} {
		if got := project.RuleProblems(rules(rule)); len(got) != 1 || !strings.HasSuffix(got[0].Error(), want) {
			t.Errorf("%s: got %v, want %q", rule, got, want)
		}
	}
}

func TestOddButRightRulesAreNoMistakes(t *testing.T) {
	s := hooktest.Bare(t)
	s.Write("home/pages/index.html", "")
	right := strings.Fields(`/data/ /tmp/ /var/log/ /etc/*.conf /bin /home/ /home/pages/draft.html /Users/*.cs ~/.ssh/* ~$* *~
		$RECYCLE.BIN/ *$py.class $tf/
		routes/$id.tsx {{cookiecutter.name}}/ {arch} \{a,b} *,cover *.py,cover ..data ... .*.sw? \#*\# it's *.~* %* .#* [Bb]in/ (auth)/ a\*b`)
	right = append(right, "Network Trash Folder", "*- [Bb]ackup ([0-9]).rdl", "Generated\\ Files/", "* 2.*", "My Notes/", "Icon\r\r")
	if got := s.Project().RuleProblems(rules(strings.Join(right, "\n"))); got != nil {
		t.Error(got)
	}
}
