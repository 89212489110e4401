package installer

// Edit plans to give a file the content that edit makes of its present one, which is nil if there is no file.
func (t Target) Edit(path string, edit func(before []byte) ([]byte, error), notes ...string) (*Change, error) {
	c, err := t.open(path)
	if err != nil {
		return nil, err
	}
	c.Notes = notes
	c.After, err = edit(c.Before)
	return c, err
}
