package policy

// NewSource returns a source that is quick to ask about many paths. It is not safe for concurrent use.
func NewSource(file, text string) Source { return Source{file, text, new(index)} }
