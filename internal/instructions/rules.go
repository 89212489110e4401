package instructions

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
	"golang.org/x/text/unicode/norm"

	"enforce/internal/pattern"
)

// Rule is a list item, a paragraph or a row of a table.
type Rule struct {
	Place
	LastLine int
	// Text is its Markdown on one line.
	Text string
	// Headings are those that it stands under, outermost first.
	Headings []string
	Source   *File
	// Code means that it is a code block, whose Text keeps its lines.
	Code bool

	// introduction is the text that introduces it, and context all that bears on its meaning.
	introduction, context string
	// section counts the headings before it. item means that it opens a list item.
	section int
	item    bool
	// plain means that it is no step, example, quotation, label or table row, and has no items of its own.
	plain bool
	// mayIntroduce means that it is a paragraph with more text after it in its section.
	mayIntroduce bool

	links    []string
	language string
	fenced   bool
}

// Lines returns the rule's first and last, with the fences of a code block.
func (r *Rule) Lines() [2]int {
	if r.fenced {
		return [2]int{r.Line - 1, r.LastLine + 1}
	}
	return [2]int{r.Line, r.LastLine}
}

// Rules returns those of every Markdown or plain text file, in order.
func (s *Set) Rules() []*Rule {
	if s.rules == nil {
		for _, f := range s.Files {
			if f.isProse() {
				s.rules = append(s.rules, rulesOf(f, f.Text)...)
			}
		}
	}
	return s.rules
}

func (f *File) isProse() bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown", ".txt"}, strings.ToLower(path.Ext(f.Path))) || f.isLoadedByName()
}

// isLoadedByName reports whether some agent looks for the file by name.
func (f *File) isLoadedByName() bool {
	return slices.ContainsFunc(f.Readers, func(r Reader) bool { return r.Via == "" })
}

// ruleParser collects the rules of one document.
type ruleParser struct {
	*document
	file     *File
	rules    []*Rule
	headings []heading
	// allHeadings has every heading so far.
	allHeadings []heading
	// htmlBlocks has the HTML blocks so far, any of which may open or close a part of the text.
	htmlBlocks string
	markCount  int
}

type heading struct {
	level      int
	text, mark string
}

// A title that only says what the file is sets no scope, unlike one such as "Backend".
var (
	plainTitle = pattern.Lazy(`(?i)^((claude|agents?|gemini)(\.local)?(\.md)?|` +
		`(project |repository |agent |claude |claude code )?(instructions|rules|guidelines))$`)
	sequenceWord = pattern.Lazy(`(?im)\b(steps?|order|sequence|procedure|process|checklist|examples?|how to)\b|^[*_]*to \w.*:[*_]*$`)
	// continuationWord marks an item that depends on the one before it.
	continuationWord = pattern.Lazy(`(?i)^[*_]*(then|next|finally|lastly|afterwards?|after that|otherwise|` +
		`except|but|this (does|applies|is|means)|that (is|means))\b`)
	taskBox = pattern.Lazy(`^\[[ xX]\]`)
)

func rulesOf(f *File, source string) []*Rule {
	r := &ruleParser{document: parse(source), file: f}
	r.blocks(r.root, "", true)
	return r.rules
}

// blocks reads the children of a node. lead introduces them all, and free means that an item among them can stand alone.
func (r *ruleParser) blocks(parent ast.Node, lead string, free bool) {
	before := "" // the block that was last, in this section
	label := ""  // the latest paragraph that introduces what follows
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			r.enterHeading(n)
			before, label = "", ""
		case *ast.Paragraph, *ast.TextBlock:
			words := r.oneLine(n)
			rule := r.add(n, words, lead+label, before)
			if rule == nil {
				continue
			}
			if item, ok := parent.(*ast.ListItem); ok {
				rule.item = n.PreviousSibling() == nil
				rule.plain = free && r.isPlainBullet(item, rule)
			} else if parent == r.root {
				rule.plain = !r.inSequence(rule)
				rule.mayIntroduce = n.NextSibling() != nil && n.NextSibling().Kind() != ast.KindHeading
			}
			if parent == r.root && before == words && len(r.rules) > 1 { // the same paragraph twice in a row
				rule.context = r.rules[len(r.rules)-2].context
				rule.mayIntroduce = false
			}
			before = words
			if introduces(words) {
				label = words + "\n"
				rule.plain = false
			}
		case *ast.List:
			unordered := free && !r.isOrdered(n)
			for item := n.FirstChild(); item != nil; item = item.NextSibling() {
				r.blocks(item, lead+label+before+"\n", unordered)
			}
			if n.NextSibling() != nil && n.NextSibling().Kind() != ast.KindList {
				before = r.uniqueMark()
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			if rule := r.add(n, string(n.Lines().Value(r.source)), lead+before, ""); rule != nil {
				rule.Code = true
				if fenced, ok := n.(*ast.FencedCodeBlock); ok {
					rule.fenced = true
					rule.language = strings.ToLower(string(fenced.Language(r.source)))
				}
			}
			before = r.uniqueMark()
		case *ast.HTMLBlock:
			r.htmlBlocks += string(n.Lines().Value(r.source))
		case *table.Table:
			for row := n.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
				var cells []string
				for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
					cells = append(cells, r.oneLine(cell))
				}
				r.add(row.FirstChild(), strings.Join(cells, " | "), lead+before, r.uniqueMark())
			}
			before = r.uniqueMark()
		default:
			r.blocks(n, lead+r.uniqueMark(), false)
			before = r.uniqueMark()
		}
	}
}

// isPlainBullet reports whether an item's lines hold a bullet, one rule and nothing else.
func (r *ruleParser) isPlainBullet(item *ast.ListItem, rule *Rule) bool {
	if item.ChildCount() != 1 {
		return false
	}
	marker := strings.TrimSpace(string(r.source[r.starts[rule.Line-1]:item.FirstChild().Lines().At(0).Start]))
	return len(marker) == 1 && !taskBox().MatchString(rule.Text) && !r.inSequence(rule)
}

// inSequence reports whether what leads up to a rule makes it a step or part of an example.
func (r *ruleParser) inSequence(rule *Rule) bool {
	return sequenceWord().MatchString(rule.introduction+strings.Join(rule.Headings, " ")) || inExample(r.htmlBlocks)
}

// isOrdered reports whether a list's numbers or its words give its items an order.
func (r *ruleParser) isOrdered(list *ast.List) bool {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if first := item.FirstChild(); first != nil && continuationWord().MatchString(r.oneLine(first)) {
			return true
		}
	}
	return list.IsOrdered()
}

// inExample reports whether the tags so far leave an example open.
func inExample(tags string) bool {
	return strings.LastIndex(tags, "<example") > strings.LastIndex(tags, "</example")
}

var uniqueMarks = pattern.Lazy("\x00[^\x00]*\x00")

// uniqueMark returns a mark that equals none from another place.
func (r *ruleParser) uniqueMark() string {
	r.markCount++
	return "\x00" + r.file.Real + strconv.Itoa(r.markCount) + "\x00"
}

func (r *ruleParser) enterHeading(n *ast.Heading) {
	r.headings = slices.DeleteFunc(r.headings, func(h heading) bool { return h.level >= n.Level })
	h := heading{level: n.Level, text: r.oneLine(n)}
	h.mark = h.text
	if r.mayQualify(h) {
		h.mark += r.uniqueMark()
	}
	r.allHeadings = append(r.allHeadings, h)
	if n.Level > 1 || len(r.rules) > 0 || !plainTitle().MatchString(h.text) {
		r.headings = append(r.headings, h)
	}
}

// mayQualify reports whether a heading may belong to the one before it, as a minor one may, or "Style" after each of "Web" and "API".
func (r *ruleParser) mayQualify(h heading) bool {
	if h.level > 2 {
		return true
	}
	first := slices.IndexFunc(r.allHeadings, func(o heading) bool { return o.level == h.level })
	twin := slices.IndexFunc(r.allHeadings, func(o heading) bool { return o.level == h.level && o.text == h.text })
	return twin > first
}

// oneLine also evens out what reads the same: the kinds of space that come with pasted text, and the two spellings of an accent.
func (r *ruleParser) oneLine(n ast.Node) string {
	var lines []string
	for _, line := range r.block(n) {
		lines = append(lines, strings.TrimSpace(string(line.Value(r.source))))
	}
	return norm.NFC.String(strings.Map(func(c rune) rune {
		switch {
		case c == '\u200b', c == '\ufeff':
			return -1
		case unicode.Is(unicode.Zs, c):
			return ' '
		}
		return c
	}, strings.Join(lines, " ")))
}

func (r *ruleParser) add(n ast.Node, words, lead, before string) *Rule {
	lines := r.block(n)
	if len(lines) == 0 {
		return nil
	}
	rule := &Rule{
		Place:        Place{r.file.Path, r.line(lines[0].Start)},
		LastLine:     r.line(lines[len(lines)-1].Start),
		Text:         words,
		Source:       r.file,
		introduction: uniqueMarks().ReplaceAllString(lead, ""),
		section:      len(r.allHeadings),
	}
	for _, h := range r.headings {
		rule.Headings = append(rule.Headings, h.text)
		rule.context += h.mark + "\n"
	}
	rule.context += strings.Join([]string{r.htmlBlocks, lead, before}, "\x01")
	walk(n, func(n ast.Node) bool {
		if link, ok := n.(*ast.Link); ok {
			rule.links = append(rule.links, string(link.Destination))
		}
		return true
	})
	r.rules = append(r.rules, rule)
	return rule
}
