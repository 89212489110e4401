package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// LastEvaluated returns the text that a command line gives to its last eval, or "" if that is not written out in it.
func LastEvaluated(line string) string {
	file := new(analysis).parse(line)
	if file == nil {
		return ""
	}
	evaluated := ""
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if isCall && len(call.Args) == 2 && unquote(call.Args[0].Parts) == "eval" {
			evaluated = unquote(call.Args[1].Parts)
		}
		return !isCall
	})
	return evaluated
}

// unquote returns a word's text, or "" if it takes more than the removal of quotes to know that.
func unquote(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		piece, known := unquotePart(part)
		if !known {
			return ""
		}
		word.WriteString(piece)
	}
	return word.String()
}

func unquotePart(part syntax.WordPart) (piece string, known bool) {
	switch part := part.(type) {
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		piece = unquote(part.Parts)
		return piece, piece != "" || len(part.Parts) == 0
	case *syntax.Lit:
		if part.Value == `\'` {
			return "'", true
		}
		return part.Value, !strings.Contains(part.Value, `\`)
	}
	return "", false
}
