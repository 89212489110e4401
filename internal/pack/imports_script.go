package pack

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/pattern"
	"enforce/internal/text"
)

var scriptImport = pattern.Lazy(`\b(?:from|import|require)\s*\(?\s*['"]([^'"\s]+)['"]`)

// scanScript reads the imports of JavaScript and its kin.
func (f *file) scanScript(content string) {
	f.compiled = strings.Contains(content, "\n//# sourceMappingURL=")
	offset := 0
	for line := range strings.Lines(content) {
		start := offset
		offset += len(line)
		if !text.ContainsAny(line, "from", "import", "require") || text.HasAnyPrefix(strings.TrimSpace(line), "//", "*", "/*") {
			continue
		}
		for _, at := range scriptImport().FindAllStringSubmatchIndex(line, -1) {
			n := need{from: strings.Clone(line[at[2]:at[3]])}
			if before, ok := strings.CutSuffix(strings.TrimRight(content[:start+at[0]], " ="), "}"); ok && !strings.HasPrefix(line[at[0]:], "import") {
				n.names = importedNames(before[strings.LastIndexByte(before, '{')+1:])
			}
			f.needs = append(f.needs, n)
		}
	}
}

// script returns the file that an import of a path leads to. TypeScript is imported under the name of its output.
func (r *Repo) script(name string) *file {
	name = path.Clean(name)
	stem := name
	if text.Listed(".js .jsx .mjs .cjs", path.Ext(name)) {
		stem = strings.TrimSuffix(name, path.Ext(name))
	}
	if f := r.byPath[name]; f != nil {
		return f
	}
	for _, base := range [...]string{stem, path.Join(name, "index")} {
		if f := r.first(base+".ts", base+".tsx", base+".js", base+".jsx", base+".mts", base+".mjs", base+".cjs", base+".vue", base+".d.ts"); f != nil {
			return f
		}
	}
	return nil
}

// scriptResolver follows relative imports, the aliases "@/" and "~/", and the names of the repository's own packages.
func (r *Repo) scriptResolver() resolver {
	packages := map[string]*file{}
	for _, f := range r.where(func(f *file) bool { return path.Base(f.path) == "package.json" && f.kind != sample }) {
		folder, manifest := folderOf(f.path), gjson.Parse(r.read(f.path))
		if about := manifest.Get("description").Str; about != "" {
			r.about[folder] = firstSentence(about)
		}
		for _, name := range [...]string{manifest.Get("main").Str, manifest.Get(`exports.\.`).Str, "src/index", "index"} {
			if entry := r.script(folder + name); name != "" && entry != nil {
				entry.entry, packages[manifest.Get("name").Str] = true, entry
				break
			}
		}
		manifest.Get("bin").ForEach(func(_, name gjson.Result) bool {
			if entry := r.script(folder + name.Str); entry != nil {
				entry.entry = true
			}
			return true
		})
	}
	return func(importer *file, n need, use func(*file, ...string)) {
		target := packages[n.from]
		if strings.HasPrefix(n.from, ".") {
			target = r.script(folderOf(importer.path) + n.from)
		} else if text.HasAnyPrefix(n.from, "@/", "~/") {
			for folder := importer.path; folder != "" && target == nil; {
				folder = folderOf(folder)
				target = r.script(folder + "src" + n.from[1:])
				if target == nil && r.byPath[folder+"package.json"] != nil {
					target = r.script(folder + n.from[2:])
				}
			}
		}
		if target != nil {
			use(target, n.names...)
		}
	}
}
