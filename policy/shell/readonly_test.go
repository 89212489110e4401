package shell_test

import (
	"strings"
	"testing"

	"enforce/policy/shell"
)

const readOnlyCommands = `
git log --oneline -20 && git --no-pager diff HEAD~1 -- src | head -50; git -C web status --short 2>&1
git branch -avv; git branch --contains HEAD; git tag -l 'v*'; git stash list; git remote -v; git config user.name; git worktree list
git log --output-indicator-new=x -p; git grep -o tax; git -c color.ui=never show; GIT_PAGER=cat git reflog -5; git clean -nd
cd "$(git rev-parse --show-toplevel)" && rg -n --pre-glob '*.gz' 'a > b' src 2>/dev/null || echo none >&2
grep -rn -- '-delete' . | sort -t o -k2 | uniq -c | wc -l
find . -name '*.go' -not -path './vendor/*' -exec grep -l tax {} + ; find . -name -delete
find . -type f -exec sh -c 'head -1 "$1"' _ {} \; ; fd -e go -x wc -l
git ls-files -z | xargs -0 wc -l | tail -1; ls | xargs -I{} sed -n 1p {}
sed -n '10,20p;/^func w/,/^}/p' a.go; sed -E 's|a/w|e|g; s/[/]w x/y/' a; sed -n "${a},$((a+9))p" "$f"; sed '$!d' a
sed -n "$(grep -n main a.go | cut -d: -f1),+5p" a.go; sed -n '/x/{p;q}' a
awk -F: 'NR>5 && /a|b/ { if ($2 > 3) print $1 " > " ($2 > 1) }' a; awk '{print $1} $2 > 1 || $3' a
for f in src/*.ts; do echo "== $f"; nl -ba "$f"; done; while IFS= read -r l; do echo "$l"; done < a
n=$(wc -l < a); [[ $n -gt 3 ]] && diff <(sort a) <(sort b); cat <<< "rm a"
LC_ALL=C timeout 5 env TZ=UTC date +%F; command -v rm; env | grep GO; bash -lc 'ls ~'; bash -n build.sh; /usr/bin/wc a
go list ./...; go doc fmt; go env GOPATH; go vet ./...; gofmt -l .; node -v; terraform --version; npm ls; python3 -m json.tool a
gh pr view 1 --json title; gh api repos/a/b/pulls --jq length; gh api graphql -f query='{ viewer { login } }'; curl -sI localhost
tar tzf a.tgz; unzip -l a.zip; gzip -dc a.gz | tee /dev/null; jq . a; yq .a b.yml; docker ps; kubectl -n a get pods
enforce status; ~/.local/bin/enforce shield last; enforce shield -- git log; enforce firewall; enforce repair auto --dry-run; enforce mode
git clean -n -d; git clean -fdn; git fsck; git lfs ls-files; git bisect log; git -c core.pager= log; git -c safe.directory=. status
git commit --help; gh pr create --help; docker run --help; gh pr -R a/b list; gh -R a/b issue view 1; awk '{print filesystem}' a
npm --prefix web ls; pnpm -r list; npm audit --json; npm run; npm pkg get version; uv pip list; brew list; dpkg -l; systemctl status a
docker compose -f a.yml logs; docker compose config; docker image ls; kubectl config current-context; helm list; terraform state list
tar -xOf a.tgz b; wget -qO- localhost; curl -s -D - -u a:b localhost; ss -ltnp; journalctl -u a -n 20; cloc .; echo 1+1 | bc
# rm a
`

const refusedCommands = `
rm a
make test
./ls
./deploy.sh --help
echo a > b
echo a >> "$f"
ls &> b
ls 2> b
ls >& b
cat <> b
{ ls; } > b
exec > b
ls | tee b
ls $(rm a)
ls "${x:-$(rm a)}"
echo $(( $(rm a) ))
[[ -n $(rm a) ]]
case $(rm a) in *) ;; esac
x=$(rm a)
diff <(rm a) b
ls > >(tee b)
if false; then rm a; fi
c=ls; for i in 1 2; do $c a; c=rm; done
o=-delete; find . $o
find . $(echo -delete)
ls() { rm a; }
eval ls
source a
trap 'rm a' EXIT
sudo ls
env rm a
env -S 'rm a'
timeout 5 nice rm a
/usr/bin/time -o b ls
sh -c 'ls; rm a'
sh -c "$x"
echo ls | sh
ls | xargs rm
ls | xargs -I{} sh -c 'rm {}'
ls | xargs -I{} {}
ls | xargs uniq
ls | xargs git
find . -delete
find . -fprint b
find . -exec ls {} \; -exec rm {} +
fd -x rm
fd -Hx rm
sort -o b a
sort -ub -ob a
sort --out=b a
uniq a b
uniq *.txt
xxd -r a b
tree -o b
rg --pre rm a
date -s now
sed -i s/a/b/ a
sed -ni p a
sed --in-pl s/a/b/ a
sed -n 'w b' a
sed 's/a/b/gw b' a
sed -e p -e '1e rm a' a
sed s/a/b/e a
sed -f script a
sed "$script" a
awk '{print > "b"}' a
awk '{printf("%s", $1) >> f}' a
awk '{print | "sh"}' a
awk 'BEGIN{system("rm a")}'
awk -i inplace 1 a
awk -f script a
yq -i .a=1 b.yml
python3 -c 'print(1)'
python3 -m json.tool a b
git commit -m a
git -c core.pager=rm log
git -c alias.l='!rm a' l
git --exec-path=. log
git diff --output=b
git grep -Orm a
git branch new
git branch -D old
git branch --list -d old
git tag v1
git stash
git stash -m list
git config user.name a
git config --unset user.name
git remote add a b
git reflog expire --all
git symbolic-ref HEAD refs/heads/a
git clean -fd
git fetch
git clean -f -e -n
git fsck --lost-found
git lfs pull
git bisect start
gh pr --body list comment
gh pr comment --body --help
docker run image --help
yarn build --help
rtk test make
npm audit fix
pnpm audit --fix
npm run build
npm --prefix ls install
npm --tag ls publish
npm pkg set a=b
uv pip install a
dpkg -i a.deb
docker compose -f logs up
docker compose config -o b
docker image prune
kubectl config use-context a
kubectl rollout restart a
terraform state rm a
tar -xtf a.tar
wget localhost
wget -O b localhost
curl -D b localhost
journalctl --vacuum-time=1d
cloc --out=b .
awk 'BEGIN{system ("rm a")}'
enforce shield make --dry-run
GIT_EXTERNAL_DIFF=rm git diff
PATH=.; ls
export PAGER=rm
go env -w A=b
go list -mod=mod all
gofmt -l -w .
npm install
gh pr merge 1
gh api repos/a/b/issues -f title=a
gh api -X DELETE repos/a/b
gh api graphql -f query='mutation { a }'
curl -sO localhost/a
curl -d a localhost
tar xf a.tar
unzip a.zip
gzip a
enforce shield -- rm a
enforce doctor --fix
enforce context --write
enforce instructions apply
enforce firewall tax
enforce install
enforce mode on
f=b; false && f=/dev/null; ls > $f
ls 'a
`

func TestWhyNotReadOnly(t *testing.T) {
	for command := range strings.Lines(readOnlyCommands) {
		if reason := shell.WhyNotReadOnly(command); reason != "" {
			t.Errorf("%s is refused for %s", command, reason)
		}
	}
	hard := []string{
		"cat <<EOF\n$(rm a)\nEOF",
		strings.Repeat("ls && ", 100_000) + "ls",
		strings.Repeat("(", 50_000),
		strings.Repeat("env ", 4000) + "rm a",
	}
	for _, command := range append(strings.Split(strings.TrimSpace(refusedCommands), "\n"), hard...) {
		if shell.WhyNotReadOnly(command) == "" {
			t.Errorf("%.100s is taken for read-only", command)
		}
	}
}

// A panic would let the call pass.
func FuzzWhyNotReadOnly(f *testing.F) {
	for command := range strings.Lines(readOnlyCommands + refusedCommands) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if shell.WhyNotReadOnly(command) == "" && shell.WhyNotReadOnly("rm a\n"+command) == "" {
			t.Errorf("%q hides the command before it", command)
		}
	})
}
