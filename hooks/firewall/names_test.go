package firewall_test

import (
	"os/exec"
	"strings"
	"testing"

	"enforce/internal/hooktest"
	"enforce/policy"
)

// hidden is in every part of these files that must not be shown.
const hidden = "zq7"

func newNamesShop(t *testing.T) *hooktest.ScratchProject {
	t.Helper()
	const key = "madeUp4" + hidden + "Value9"
	s := hooktest.New(t)
	s.WriteAll(map[string]string{
		".enforce/private.ignore": policy.DefaultPrivate() + "*.mine\n",
		".env": "# Payments, see https://example.com/docs/keys\nAPI_KEY=" + key + "\n\nexport S3_SECRET=\"" + key + "==\"\n" +
			"# OLD_KEY=" + key + "\nDB_PASSWORD=a=" + key + "=b\r\nEMPTY=\n",
		".env.noted":       "# the old password: " + hidden + "\nAPI_KEY=" + key + "\n",
		".env.token":       "# was " + key + "\nAPI_KEY=" + key + "\n",
		".env.long":        "API_KEY=" + key + "\nCERT=\"first\n" + hidden + "more\nlast\"\nPORT=1\n",
		".env.padded":      "API_KEY=" + key + "\nCERT='first\n" + hidden + "=x\n'\n",
		".env.joined":      "API_KEY=" + key + "\\\n" + hidden + "=x\n",
		".env.bare":        "API_KEY=" + key + "\n" + key + "\n",
		".env.base64":      "API_KEY=" + key + "\nQUJD" + hidden + "=\n",
		"server.key":       "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat(key, 4) + "\n" + hidden + "A==\n-----END PRIVATE KEY-----\n",
		"credentials.json": `{"client_secret":"` + key + `","db":{"password":"` + key + `"},"tokens":{"` + key + `":1}}` + "\n",
		"vars.mine":        "# " + hidden + " plans\nNAME=" + key + "\n",
		"plain.mine":       "NAME=" + key + "\n",
		"notes.mine":       hidden + " plans\nNAME=" + key + "\n",
		"people.mine":      `{"` + hidden + `":1}`,
	})
	return s
}

// output runs a command, unless one of its programs is missing.
func output(s *hooktest.ScratchProject, command string) (printed string, ran bool) {
	for _, program := range []string{"jq", "rg", "rtk"} {
		if _, err := exec.LookPath(program); err != nil && strings.Contains(command, program+" ") {
			return "", false
		}
	}
	out, _ := s.Command("bash", "-c", command).CombinedOutput()
	return string(out), true
}

func TestNamesWithoutValuesPass(t *testing.T) {
	s := newNamesShop(t)
	for command := range strings.Lines(`cut -d= -f1 .env
cut -d '=' -f 1 < .env
cut --delimiter== --fields=1 .env plain.mine
cat .env | cut -d= -f1 | sort | tr '\n' ' '
sort .env | head -20 | cut -d= -f1
cat -n .env | cut -d= -f1
tr -d '\r' < .env | grep -w -A1 "API_KEY$UNSET" | cut -d= -f1
grep -n API .env | cut -d= -f1
grep -v '^#' .env | grep -v '^$' | cut -d= -f1
echo "$(cut -d= -f1 .env)"
diff <(cut -d= -f1 .env) <(cut -d= -f1 plain.mine)
sed 's/=.*/=***/' .env
sed 's/=.*//' .env
sed -e 's|=.*$|=<hidden>|g' .env
sed -E 's/=.+/=set/' .env
sed -E 's/^([^=]+)=.*/\1/' .env
sed 's/\(=\).*/\1 a;b/' .env
sed -n 's/^\([A-Z_]*\)=.*/\1/p' .env
sed -n 1,3p .env | sed 's/=.*//'
sed 's/^export //' .env | cut -d= -f1
sed '/^#/d; s/=.*//' .env.noted
awk -F= '{print $1}' .env
awk -F '=' '!/^#/ && NF>1 {print $1 "=***"}' .env.noted
awk 'BEGIN{FS="="} {print $1, length($2)}' .env
awk -F= '/^[A-Z]/ {print $1 "=" ($2=="" ? "empty" : "set")}' .env
awk -F= '{printf "%s\n", $1}' .env
grep -o '^[A-Z_]*=' .env
grep -oE '^[^=]+' .env
grep -oE '^[[:upper:]_]+' .env
grep -oP '^\w+(?==)' .env
rg -o '^\w+=' .env
while IFS='=' read -r name value; do echo "$name"; done < .env
grep -v '^#' .env.noted | cut -d= -f1
grep -o '^[A-Z_]*=' .env.long
cut -s -d= -f1 .env.bare
cut -d= -f1 plain.mine
grep -o '^[A-Z]*=' vars.mine
jq keys credentials.json
cat credentials.json | jq -r '.db | keys[]'
jq -r 'to_entries[] | .key' credentials.json
cut -d= -f1 .env.missing`) {
		if reply := judge(s, hooktest.Bash(command)); reply != "" {
			t.Errorf("%s\t%s", command, reply.Reason())
		}
		if out, ran := output(s, command); ran && (out == "" || strings.Contains(out, hidden)) {
			t.Errorf("%s\tprints %q", command, out)
		}
	}
}

// Bash is the judge: each of these does show what is hidden.
func TestFiltersThatShowAValueAreDenied(t *testing.T) {
	s := newNamesShop(t)
	for command := range strings.Lines(`cut -d= -f1- .env
cut -d= -f2 .env
cut -d= -f1,2 .env
cut -d: -f1 .env
cut -f1 .env
cut -d= -f1 --complement .env
cut -d= -f1 .env; cat .env
cut -c9-40 .env | cut -d= -f1
tail -c 30 plain.mine | tail -c +6 | cut -d= -f1
tr = : < .env | cut -d= -f1
rev .env | cut -d= -f1 | rev
cut -d= -f2 .env | cut -d= -f1
v=$(cat plain.mine); echo "${v#*=}" | cut -d= -f1
cat .env | tee /dev/stderr | cut -d= -f1
sed 's/KEY=.*/KEY=***/' .env
sed 's/=.*/&/' .env
sed 's/=\(.*\)/ \1/' .env
sed -E 's/(.*)=.*/\1/' .env
sed -E 's/^([A-Z_]+)=.*/\1=***/' .env
sed 's/=.*//2' .env
sed '1s/=.*//' .env
sed 'p;s/=.*//' .env
sed 's/=/:/;s/=.*//' .env
sed 'y/=/:/' .env | cut -d= -f1
sed 's/=/\n/' .env | cut -d= -f1
sed -E 's/(=.{12}).*/\1/' .env
awk '{print $1}' .env
awk -F= '{print $2}' .env
awk -F= '{print $1, $NF}' .env
awk -F= '{print $1; print}' .env
awk -F= '{print $1} 1' .env
awk -F= '{$1=$2; print $1}' .env
awk -F= '{print $(1+1)}' .env
awk -F= '{print $1 "=" $2""}' .env
awk -F= '{print $1, ($2"")}' .env
awk -F= '{print $1}' FS=: .env
awk -F= '!/^#/ || 1 {print $1}' .env.noted
grep '^[A-Z_]*=' .env
grep -o '^[A-Z_]*=.*' .env
grep -oE '[^=]+' .env
grep -oE '^.*=' .env
grep -o -e '^A' -e 'made.*' .env
grep -A1 -v '^A' .env.noted | cut -d= -f1
cat -n .env.noted | grep -v '^#' | cut -d= -f1
while IFS='=' read -r name value; do echo "$value"; done < .env
while IFS='=' read -r line; do echo "$line"; done < .env
grep --color=always NAME plain.mine | sed 's/^NAME=.*//'
cut -d= -f1 .env.noted
cut -d= -f1 .env.token
cut -d= -f1 .env.long
cut -s -d= -f1 .env.padded
cut -d= -f1 .env.joined
sed 's/=.*//' .env.bare
cut -d= -f1 .env.base64
cut -d= -f1 server.key
grep -oE '^[A-Za-z0-9]+=' server.key
cut -d= -f1 credentials.json
cut -d= -f1 vars.mine
cut -d= -f1 notes.mine
cat server.key > .env.new; cut -d= -f1 .env.new
jq keys people.mine
jq '.tokens | keys' credentials.json
jq '.client_secret | keys' credentials.json
jq 'keys, .' credentials.json`) {
		reply := judge(s, hooktest.Bash(command))
		if reply.Verdict() != "deny" {
			t.Errorf("%s\tpasses", command)
		}
		if out, ran := output(s, command); ran && !strings.Contains(out, hidden) {
			t.Errorf("%s\tprints only %q", command, out)
		}
	}
}

func TestADenialOffersNamesWhereThatIsSafe(t *testing.T) {
	s := newNamesShop(t)
	s.Write("my dir/.env", s.Read(".env"))
	for file, want := range map[string]string{
		".env": "cut -d=", "my dir/.env": "cut -d=", "plain.mine": "cut -d=",
		".env.noted": "grep -oE", ".env.long": "grep -oE", "vars.mine": "grep -oE",
		".env.padded": "grep -c", "server.key": "wc -c", "credentials.json": "wc -c", "notes.mine": "wc -c",
	} {
		reason := read(s, file).Reason()
		offered := reason[strings.LastIndex(reason, ": ")+2:]
		out, _ := output(s, offered)
		if !strings.HasPrefix(offered, want) || judge(s, hooktest.Bash(offered)) != "" || out == "" || strings.Contains(out, hidden) {
			t.Errorf("%s: %q prints %q", file, offered, out)
		}
	}
}
