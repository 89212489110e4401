package pack

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/pattern"
	"enforce/internal/text"
)

var javaScriptImport = pattern.Lazy(`\b(?:from|import|require)\s*\(?\s*['"]([^'"\s]+)['"]`)

// scanJavaScript reads the imports of JavaScript, TypeScript and the component formats that embed them.
func (f *repoFile) scanJavaScript(content string) {
	f.compiled = strings.Contains(content, "\n//# sourceMappingURL=")
	offset := 0
	for line := range strings.Lines(content) {
		start := offset
		offset += len(line)
		if !text.ContainsAny(line, "from", "import", "require") || text.HasAnyPrefix(strings.TrimSpace(line), "//", "*", "/*") {
			continue
		}
		for _, at := range javaScriptImport().FindAllStringSubmatchIndex(line, -1) {
			n := importSpec{from: strings.Clone(line[at[2]:at[3]])}
			before, hasList := strings.CutSuffix(strings.TrimRight(content[:start+at[0]], " ="), "}")
			if hasList && !strings.HasPrefix(line[at[0]:], "import") {
				n.names = importedNames(before[strings.LastIndexByte(before, '{')+1:])
			}
			f.imports = append(f.imports, n)
		}
	}
}

// javaScriptFile returns the file that an import of a path leads to. TypeScript is imported under the name of its output.
func (r *Repo) javaScriptFile(name string) *repoFile {
	name = path.Clean(name)
	stem := name
	if text.Listed(".js .jsx .mjs .cjs", path.Ext(name)) {
		stem = strings.TrimSuffix(name, path.Ext(name))
	}
	if f := r.byPath[name]; f != nil {
		return f
	}
	for _, base := range [...]string{stem, path.Join(name, "index")} {
		for extension := range strings.FieldsSeq(".ts .tsx .js .jsx .mts .mjs .cjs .vue .d.ts") {
			if f := r.byPath[base+extension]; f != nil {
				return f
			}
		}
	}
	return nil
}

// javaScriptResolver follows relative imports, the aliases "@/" and "~/", and the names of the repository's own packages.
func (r *Repo) javaScriptResolver() importResolver {
	packages := map[string]*repoFile{}
	for _, f := range r.filesWhere(func(f *repoFile) bool { return path.Base(f.path) == "package.json" && f.kind != sample }) {
		folder := folderOf(f.path)
		manifest := gjson.Parse(r.read(f.path))
		if about := manifest.Get("description").Str; about != "" {
			r.descriptions[folder] = firstSentence(about)
		}
		for _, name := range [...]string{manifest.Get("main").Str, manifest.Get(`exports.\.`).Str, "src/index", "index"} {
			if entry := r.javaScriptFile(folder + name); name != "" && entry != nil {
				entry.isEntryPoint = true
				packages[manifest.Get("name").Str] = entry
				break
			}
		}
		manifest.Get("bin").ForEach(func(_, name gjson.Result) bool {
			if entry := r.javaScriptFile(folder + name.Str); entry != nil {
				entry.isEntryPoint = true
			}
			return true
		})
	}
	return func(importer *repoFile, n importSpec, use func(*repoFile, ...string)) {
		target := packages[n.from]
		if strings.HasPrefix(n.from, ".") {
			target = r.javaScriptFile(folderOf(importer.path) + n.from)
		} else if text.HasAnyPrefix(n.from, "@/", "~/") {
			for folder := importer.path; folder != "" && target == nil; {
				folder = folderOf(folder)
				target = r.javaScriptFile(folder + "src" + n.from[1:])
				if target == nil && r.byPath[folder+"package.json"] != nil {
					target = r.javaScriptFile(folder + n.from[2:])
				}
			}
		}
		if target != nil {
			use(target, n.names...)
		}
	}
}
