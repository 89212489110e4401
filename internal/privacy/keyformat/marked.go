package keyformat

// markedKey matches a row of markedFormats whose marker is at text[markerAt].
// If the shape fits, end is where it ends, also when that is no secret.
func markedKey(row, text string, markerAt int) (match Match, end int) {
	start, shape := markerAt, row
	if shape[0] == '{' {
		var lead characterRun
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
	body := text[from:to]
	if from == markerAt {
		// The marker is often a word, and must not count in telling a key from words.
		_, marker := markerOf(row)
		body = text[start:markerAt] + body[len(marker):]
		from = start
	}
	if to-start > MaxKeyLength || !standsAlone(text, from, to) || isLookalike(body) || isPublicJWT(text[from:to]) {
		return Match{}, to
	}
	return Match{from, to, nameOf(row)}, to
}
