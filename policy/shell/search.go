package shell

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/text"
)

const (
	grepValued = "-e -f -m -A -B -C -d -D --regexp --file --max-count --after-context --before-context --context " +
		"--include --exclude --exclude-dir --exclude-from"
	rgValued = grepValued + " -g -t -T -r -j -M -E --glob --iglob --type --type-not --type-add --replace --max-columns " +
		"--max-depth --max-filesize --threads --color --sort --ignore-file --ignore-dir --ignore"
)

// MatchesAll reports whether a search for the pattern shows every line.
func MatchesAll(pattern string) bool {
	return pattern == "" || text.Listed(". ^ $ .* ^.* .*$ ^.*$ .+", pattern)
}

func (a *analysis) grep(name string, args []string, in stream) stream {
	valued := rgValued
	if strings.HasSuffix(name, "grep") {
		valued = grepValued
	}
	return a.search(name, parseOptions(args, valued), in)
}

func (a *analysis) search(name string, o options, in stream) stream {
	isGrep := strings.HasSuffix(name, "grep")
	names := slices.DeleteFunc(o.values("--include -g --glob --iglob"), func(glob string) bool { return strings.HasPrefix(glob, "!") })
	if o.has("--files") {
		return a.walkFolders(Listing, o.operands, names)
	}
	pattern, ok := o.takeScript("-e --regexp -f --file")
	if !ok || o.has("-q --quiet --silent") {
		return in.withoutContent()
	}
	if given := len(o.operands); given > 0 {
		o.operands = withoutExcluded(o.operands, o)
		if len(o.operands) == 0 {
			return in.withoutContent()
		}
	}
	onlyNames := o.has("-l -c --files-with-matches --files-without-match --count --count-matches") || isGrep && o.has("-L")
	piped := len(o.operands) == 0 && (in.text != "" || len(in.parts) > 0)
	directories, _ := o.value("-d --directories")
	recursive := !piped
	if isGrep {
		recursive = o.has("-r -R --recursive --dereference-recursive") || directories == "recurse" || name == "rgrep"
	}

	var out stream
	switch {
	case recursive && onlyNames:
		return a.walkFolders(Listing, o.operands, names).changeParts(func(p *OutputPart) { p.OnlyMatching = true })
	case onlyNames:
		return in.withoutContent()
	case recursive:
		out = a.walkFolders(Search, o.operands, names)
	default:
		out = a.open(o.operands, in)
	}
	columns, _ := o.value("-M --max-columns")
	width, limited := parseCount(columns)
	dropsOnlyBlankLines := pattern == "^$" && o.has("-v")
	whole := MatchesAll(pattern) && !o.has("-F --fixed-strings -v -m --max-count") || dropsOnlyBlankLines
	around, _ := o.value("-A -B -C --after-context --before-context --context")
	context, _ := parseCount(around)
	parts := o.has("-o --only-matching")
	nameless := o.has("-h --no-filename --heading -p -R -Z --null -0") || !isGrep && o.has("-I -L --follow")
	selective := !isGrep && !o.has("-u --unrestricted --no-ignore --no-ignore-vcs") || o.has("--exclude --exclude-dir --exclude-from")
	out = out.withFilterStep(searchStep(name, o, pattern))
	if o.has("-n --line-number -H") || (recursive || len(o.operands) > 1) && !nameless {
		out = out.withFilterStep(prefixStep("1:"))
	}
	return out.changeParts(func(p *OutputPart) {
		p.SkipsFiles = p.SkipsFiles || p.Kind == Search && recursive && selective
		// Walking a folder is not narrowed by the search that does it, only by a later one.
		if !whole && (p.Kind == File || piped) {
			p.LinesSelected = true
		}
		if p.Kind == File && context > 1000 { // which is a read from the match on
			p.LinesSelected = false
			p.Reformatted = true
			p.Count = context
		}
		if p.Kind == Listing && piped {
			p.NameGlob = "" // which of the names are left is not known
		}
		p.Reformatted = p.Reformatted || parts
		p.NoFileNames = p.NoFileNames || p.Kind == Search && nameless
		p.JSON = p.JSON || name == "rg" && o.has("--json")
		if limited {
			p.Width = smallerLimit(p.Width, width)
		}
	})
}

// withoutExcluded drops the operands that a search's own flags leave out.
func withoutExcluded(operands []string, o options) []string {
	excluded := o.values("--exclude --exclude-dir --ignore --ignore-dir")
	for _, glob := range o.values("-g --glob") {
		if rest, ok := strings.CutPrefix(glob, "!"); ok {
			excluded = append(excluded, path.Base(strings.TrimSuffix(rest, "/**")))
		}
	}
	return slices.DeleteFunc(operands, func(operand string) bool {
		return slices.ContainsFunc(excluded[:min(len(excluded), 50)], func(glob string) bool {
			ok, _ := path.Match(glob, path.Base(operand))
			return ok
		})
	})
}
