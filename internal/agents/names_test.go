package agents_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"enforce/internal/agents"
	"enforce/internal/hooktest"
)

// allowedFiles may name an agent, each for its reason.
var allowedFiles = map[string]string{
	"internal/agents/agents.go":      "the list",
	"internal/cli/authorship.go":     "the help and output of a verb that shows one vendor's record",
	"internal/session/models.go":     "the names of models",
	"internal/prices/prices.go":      "the names of models",
	"internal/instructions/rules.go": "the titles that people give instruction files",
	"hooks/reads/reads.go":           "the files of instructions that are read whole, for any tool, supported or not",
	"policy/mistakes.go":             "the variables that people write in rules by mistake",
}

// instructionFiles are named after one client, and read by several.
var instructionFiles = strings.NewReplacer("CLAUDE.md", "", "GEMINI.md", "")

func TestOnlyAnAgentsFolderNamesIt(t *testing.T) {
	if err := hooktest.DependOnSources(); err != nil {
		t.Fatal(err)
	}
	root := hooktest.Source(".")
	needed := map[string]bool{}
	err := fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && !holdsProductCode(file) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return nil
		}
		for _, use := range namesInCode(t, root+"/"+file) {
			if allowedFiles[file] != "" {
				needed[file] = true
			} else if path.Dir(file) != "internal/agents/"+agents.BaseName(use.name) {
				t.Errorf("%s:%d names %s; give its descriptor a field for this", file, use.line, use.name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for file := range allowedFiles {
		if !needed[file] {
			t.Errorf("%s names no agent, and needs no exception", file)
		}
	}
}

func TestEveryFolderIsAListedAgent(t *testing.T) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	var folders []string
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "testdata" {
			folders = append(folders, entry.Name())
		}
	}
	if listed := slices.Sorted(slices.Values(agents.Names(agents.All()))); !slices.Equal(folders, listed) {
		t.Errorf("the folders are %v, and the list has %v", folders, listed)
	}
}

// holdsProductCode is false for hidden folders, the tests, and their helpers such as internal/hooktest.
func holdsProductCode(dir string) bool {
	name := path.Base(dir)
	return dir == "." || !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, "test") && name != "testdata"
}

// nameUse is an agent's name on a line of code.
type nameUse struct {
	name string
	line int
}

// namesInCode looks at identifiers, imports and strings. It leaves out comments and the prose of --help.
func namesInCode(t *testing.T, file string) []nameUse {
	t.Helper()
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, file, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	names := agents.Names(agents.WithVariants())
	var uses []nameUse
	ast.Inspect(parsed, func(node ast.Node) bool {
		code := ""
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			key, ok := node.Key.(*ast.Ident)
			return !ok || !strings.HasSuffix(key.Name, "Help")
		case *ast.BasicLit:
			code = instructionFiles.Replace(node.Value)
		case *ast.Ident:
			if !strings.EqualFold(node.Name, "cursor") { // a database has one too
				code = node.Name
			}
		}
		for _, word := range wordPattern.FindAllString(code, -1) {
			if name := strings.ToLower(word); slices.Contains(names, name) {
				uses = append(uses, nameUse{name, positions.Position(node.Pos()).Line})
			}
		}
		return true
	})
	return uses
}

// wordPattern splits camelCase and UPPER_CASE alike.
var wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
