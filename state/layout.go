package state

// The order of the fields below is the stored format. A field added at the end
// of a top-level record reads as zero from older data; any other change needs a
// new version and a migration.

func (l *LoopHistory) fields(c *recordCodec) {
	textFields(c, &l.Prompt)
	list(c, &l.Failures, (*CallFailure).fields)
	list(c, &l.RecentCalls, hashField)
	l.Advised.fields(c)
	list(c, &l.AdvisedLoops, (*AdvisedLoop).fields)
	c.int(&l.TranscriptOffset)
}

func hashField(h *uint64, c *recordCodec) { c.hash(h) }

func (f *CallFailure) fields(c *recordCodec) {
	c.hash(&f.Call, &f.Step, &f.ErrorHash, &f.KeyLineHash, &f.LastLineHash, &f.TrimHash)
	textFields(c, &f.Label, &f.KeyLine)
	c.int(&f.Streak, &f.Rounds)
	c.time(&f.Began, &f.At)
	c.bool(&f.Stale, &f.ReadOnly, &f.ErrorUnseen, &f.Rejected)
}

func (l *AdvisedLoop) fields(c *recordCodec) {
	c.hash(&l.Call)
	textFields(c, &l.Text)
}

func (e *LastEdit) fields(c *recordCodec) {
	c.time(&e.At)
	c.hash(&e.By)
}

func (n *Notes) fields(c *recordCodec) {
	c.bool(&n.FromStart, &n.Planned)
	for _, facts := range [...]*[]Note{&n.Requests, &n.Constraints, &n.Files} {
		list(c, facts, (*Note).fields)
	}
	list(c, &n.Todos, (*Todo).fields)
}

func (f *Note) fields(c *recordCodec) {
	textFields(c, &f.Text)
	c.time(&f.At)
}

func (t *Todo) fields(c *recordCodec) {
	textFields(c, &t.ID)
	textFields(c, &t.Text)
	c.bool(&t.Started)
}

func (r *CutReads) fields(c *recordCodec) { list(c, &r.Files, (*TruncatedFile).fields) }

func (f *TruncatedFile) fields(c *recordCodec) {
	c.hash(&f.Path)
	c.int(&f.Lines)
	list(c, &f.Seen, func(r *LineRange, c *recordCodec) { c.int(&r.From, &r.To) })
	c.bool(&f.Warned)
}

func (g *SessionUsage) fields(c *recordCodec) {
	c.int(&g.ThresholdsPassed, &g.Context, &g.Dropped, &g.Budget, &g.PercentReported)
	c.time(&g.ExpiredRequest)
	c.int(&g.Spent)
	list(c, &g.LogPositions, func(m *LogPosition, c *recordCodec) {
		c.hash(&m.Path, &m.Request)
		c.int(&m.Offset, &m.Output)
	})
	c.bool(&g.UnpricedReported)
}

func (s *CompactionSnapshot) fields(c *recordCodec) { (*Note)(s).fields(c) }

func (q *UserQuestions) fields(c *recordCodec) {
	q.Asked.fields(c)
	q.Answered.fields(c)
}

func (r *RecentHashes) fields(c *recordCodec) { list(c, (*[]uint64)(r), hashField) }

func (e *LogEntry) fields(c *recordCodec) {
	c.time(&e.Time)
	textFields(c, &e.Session, &e.Agent, &e.Event, &e.Check, &e.Action)
	textFields(c, &e.Subject, &e.Detail)
	c.bool(&e.Audit)
	c.int(&e.Spared, &e.Added)
	textFields(c, &e.Source)
}
