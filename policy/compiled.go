package policy

// Compiled returns the rules made ready for many queries with that FoldCase, from any number of goroutines.
func (rs Rules) Compiled(foldCase bool) Rules {
	compiled := make(Rules, len(rs))
	for i, source := range rs {
		source.index = &index{foldCase: foldCase, rules: rs[i:i+1].compile(foldCase, nil, []candidate{})}
		compiled[i] = source
	}
	return compiled
}
