package doctor

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/redact"
	"enforce/internal/text"
	"enforce/policy"
)

const (
	// minLarge is the size from which a data file or generated code wants a rule, and minDump that for formats which people also write by hand.
	minLarge, minDump = 256 << 10, 1 << 20
	// minSniffed is the size from which a file in a noisy folder is opened, to see whether it is text.
	minSniffed = 1 << 20
	// minifiedLine is an average length that lines written by hand do not reach.
	minifiedLine = 500
)

// Endings of file names.
const (
	// plainCode has none that a default rule singles out.
	plainCode   = ".go .py .rs .c .h .cc .cpp .hpp .java .kt .cs .rb .php .swift .ts .tsx .jsx"
	webCode     = ".js .mjs .cjs .css"
	dataFormats = ".csv .tsv .json .jsonl .ndjson .geojson .har .dump"
	dumpFormats = ".sql .xml .yaml .yml .txt"
	binaries    = ".png .jpg .jpeg .gif .webp .ico .pdf .woff .woff2 .ttf .otf .eot .mp3 .mp4 .wav .zip .gz .tgz .xz .zst .br .whl .jar .war " +
		".o .obj .a .so .dylib .dll .exe .pdb .node .wasm .class .pyc .rlib .rmeta .lockb .db .sqlite .pack"
	reports = ".log .map .info .lcov .out .d .json .jsonl .xml .html .txt .svg"
)

func ending(name string) string { return strings.ToLower(path.Ext(name)) }

func isBinary(name string) bool { return text.Listed(binaries, ending(name)) }

// isAmbiguous reports whether a default rule goes by a folder name that source can have too.
func isAmbiguous(rule policy.Rule) bool {
	return text.Listed(policy.AmbiguousFolders, strings.Trim(rule.Text, "*/"))
}

// mayBeSource reports whether a file is unlike what tools put in a folder of that name.
func mayBeSource(folder, name string) bool {
	if text.Listed("dist coverage", folder) && (text.Listed(webCode, ending(name)) || text.HasAnySuffix(name, ".d.ts", ".d.mts", ".d.cts")) {
		return false
	}
	return !isBinary(name) && !text.Listed(reports, ending(name)) && !strings.Contains(name, ".log.") && name[0] != '.' && !strings.HasPrefix(name, "README")
}

// describe names what a default noise rule covers.
func describe(rule policy.Rule) string {
	switch name := rule.Text; {
	case !rule.SparesSmall:
		return "lockfile"
	case strings.HasSuffix(name, "/**") || text.ContainsAny(name, "yarn", "pnp", "terraform"):
		return "dependencies"
	case strings.Contains(name, "log"):
		return "logs"
	case strings.Contains(name, "cov") || strings.Contains(name, "nyc"):
		return "coverage"
	case strings.Contains(name, "cache"):
		return "cache"
	case strings.Contains(name, ".min."):
		return "minified"
	case strings.HasSuffix(name, ".map"):
		return "source map"
	}
	return "build output"
}

// classify returns the file as an item if it should have a rule.
func (w *walker) classify(file string, entry listed) *item {
	end := ending(file)
	if !text.Listed(plainCode, end) {
		if rule, named := w.defaults.private.Covers(w.query(file)); (named || entry.Name() == ".npmrc") && w.holdsSecret(file) {
			// A link is private under either name, so its size is that of what it leads to.
			return &item{kind: Private, path: file, what: "private", bytes: max(entry.size(), len(w.head(file, 64<<10))), rule: rule}
		}
		rule, decided := w.defaults.noise.Match(w.query(file))
		if decided && !rule.Exception() && entry.Type().IsRegular() && !isBinary(file) {
			return &item{kind: Noise, path: file, what: describe(rule), bytes: entry.size(), rule: rule}
		}
	}
	code := text.Listed(plainCode, end) || text.Listed(webCode, end)
	if !entry.Type().IsRegular() || code && w.tracked.isSmall(file) || !code && !text.Listed(dataFormats, end) && !text.Listed(dumpFormats, end) {
		return nil
	}
	switch size := entry.size(); {
	case size < minLarge || size < minDump && text.Listed(dumpFormats, end):
	case !code:
		return &item{kind: Data, path: file, what: "data", bytes: size}
	case isGenerated(w.head(file, 64<<10), end):
		return &item{kind: Noise, path: file, what: "generated code", bytes: size}
	}
	return nil
}

// holdsSecret clears the files that only have the name of a private one.
func (w *walker) holdsSecret(file string) bool {
	isFixture := func(folder string) bool {
		return text.Listed("test tests testdata test_data fixtures __fixtures__ __tests__", folder)
	}
	content := func() string {
		start := w.head(file, 64<<10)
		if decoded, err := disk.Decode(start); err == nil {
			return decoded
		}
		return start
	}
	switch name := path.Base(file); {
	case name == ".npmrc":
		for line := range strings.Lines(content()) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			if text.HasAnySuffix(strings.TrimSpace(key), "_authToken", "_auth", "_password") && value != "" && !strings.Contains(value, "${") && !text.HasAnyPrefix(key, "#", ";") {
				return true
			}
		}
		return false
	case slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isFixture) && name != ".env":
		return false
	case name != ".env" && strings.Contains(name, ".env") && slices.Contains(w.tracked.files, file): // settings that a team shares
		settings := content()
		return settings == "" || strings.Contains(settings, "\x00") || redact.String(settings) != settings
	case ending(name) == ".pem":
		pem := content()
		return strings.Contains(pem, "PRIVATE KEY") || !text.ContainsAny(pem, "CERTIFICATE", "PUBLIC KEY", "PARAMETERS", "CRL")
	}
	return true
}

// isGenerated judges code by its start: a generator's notice, a bundler's helpers, or minified lines.
func isGenerated(start, end string) bool {
	notice := strings.ToLower(start[:min(len(start), 2<<10)])
	if strings.Contains(notice, "generated") && text.ContainsAny(notice, "do not edit", "do not modify", "@generated", "auto-generated", "autogenerated", "automatically generated") {
		return true
	}
	return text.Listed(webCode, end) && (len(start) > minifiedLine*(strings.Count(start, "\n")+1) || text.ContainsAny(start, "__webpack_require__", "__commonJS", "__toESM"))
}
