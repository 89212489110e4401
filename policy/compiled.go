package policy

// Compiled returns the rules made ready for many queries with that FoldCase, from any number of goroutines.
func (rs Rules) Compiled(foldCase bool) Rules {
	compiled := make(Rules, len(rs))
	for i, source := range rs {
		source.index = &index{}
		source.index.fill(rs[i:i+1], foldCase)
		compiled[i] = source
	}
	return compiled
}

// NewSource returns a source that is quick to ask about many paths. It is not safe for concurrent use.
func NewSource(file, text string) Source { return Source{file, text, new(index)} }
