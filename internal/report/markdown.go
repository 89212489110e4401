package report

import "enforce/internal/text"

func code(s string) string { return text.CodeSpan(s) }

func prose(s string) string { return text.Prose(s) }
