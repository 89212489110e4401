package outline

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// The lines that belong in the outline start with "»".
func TestWhichLinesAreListed(t *testing.T) {
	for name, source := range map[string]string{
		"a.go": "»type Cart struct {\n\tvar x int\n}\n»func (c *Cart) Total() int {\n\tfunc() {}()\n»const Max = 1",
		"a.py": "»class Cart:\n»    async def total(self):\n        type = 1\n        return sum(x)\n»def main():",
		"a.ts": "»export default class Cart {\n»  private total(a: number): number {\n" +
			"    if (a) {\n    const b = f(a)\n    items.map((x) => {\n»export const tax = () => {\n»describe('cart', () => {",
		"a.rs":   "»pub(crate) struct Cart {\n»impl<T> Cart<T> {\n»    pub async fn total(&self) {\n        let x = 1;",
		"A.java": "»public final class Cart {\n»    public int total(int a) throws E {\n        for (int i : a) {\n        return sum(a);",
		"a.c":    "»static int total(struct cart *c)\n{\n\twhile (c) {\n\tfree(c);\nint declared(void);",
		"a.h":    "»  struct Cart\n  {\n    size_type\n»    size() const\n    { return n; }\n    run(a,",
		"a.rb":   "»module Shop\n»  def total\n    x = 1",
		"a.sh":   "»total() {\n  echo $(date)\n»function tax {",
		"a.md":   "»# Cart\r\n```sh\r\n# a comment\r\n```\r\n#hashtag\r\n»## Total\r\n",
		"a.json": "{\n»  \"cart\": {\n»    \"total\": {\n      \"deep\": 1",
		"a.yml":  "# note: a\n»jobs:\n»  test:\n    steps:\n»on: push",
		"a.toml": "»[package]\nname = 1",
		"a.sql":  "»CREATE TABLE cart (\n  id int",
		"a.rst":  "Cart\n»====\ntext\n\n----\nTotal\n»~~~~~",
		"a.css":  "».cart {\n  a {\n}\n»@media print {",
		"a.html": "<body>\n»  <h1>Cart</h1>\n  <p>text\n»<form>",
		"a.csv":  "class a,def b",
	} {
		var want, got []string
		for i, line := range strings.Split(source, "\n") {
			if strings.HasPrefix(line, "»") {
				want = append(want, strconv.Itoa(i+1))
			}
		}
		out := Of(name, strings.ReplaceAll(source, "»", ""), 0, 3000)
		for line := range strings.Lines(out) {
			got = append(got, strings.Fields(line)[0])
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: want the lines %v, got:\n%s", name, want, out)
		}
	}
}

func TestALongOutlineStillSpansTheFile(t *testing.T) {
	for _, count := range []int{100, 5000} {
		var source strings.Builder
		for i := range count {
			fmt.Fprintf(&source, "export function step%d(first: string, second: number): Promise<void> {\n}\n", i)
		}
		out := Of("a.ts", source.String(), 2, 2800)
		spansFile := strings.HasPrefix(out, "3 function step1\n") && strings.Contains(out, fmt.Sprint("step", count-1))
		if len(out) > 2800 || !spansFile || strings.Contains(out, "not listed") != (count > 100) {
			t.Errorf("%d functions, %d bytes:\n%s", count, len(out), out)
		}
	}
}
