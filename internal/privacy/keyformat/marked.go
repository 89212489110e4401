package keyformat

// markedKey matches a row of markedFormats whose marker is at text[markerAt].
// If the shape fits, end is where it ends, also when that is no secret.
func markedKey(row, text string, markerAt int) (match Match, end int) {
	start, shape := markerAt, row
	if shape[0] == '{' {
		var lead run
		lead, shape = cutRun(shape)
		start -= lead.spanBack(text[:markerAt], lead.max)
		if markerAt-start < lead.min {
			return Match{}, 0
		}
	}
	if !startsWord(text[:start]) {
		return Match{}, 0
	}
	from, to, ok := matchShape(shape, text, markerAt)
	if !ok {
		return Match{}, 0
	}
	if from == markerAt {
		from = start
	}
	// A marker is a word itself, and says nothing about the rest.
	body := text[from:to]
	if from == markerAt {
		_, marker := markerOf(row)
		body = body[len(marker):]
	}
	if to-start > MaxKeyLength || !endsWord(text[to:]) || isLookalike(body) || isPublicJWT(text[from:to]) || insideBase64(text, from, to) {
		return Match{}, to
	}
	return Match{from, to, nameOf(row)}, to
}
