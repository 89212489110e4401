package report

import "enforce/internal/history"

// largeSession is the size from which a report on one session is worth keeping.
const largeSession = 16 << 20

// CacheIfLarge returns a report on one session, whose other inputs salt stands for.
func CacheIfLarge[T any](q Query, kind string, s *history.Session, salt string, work func(*history.Session) T) T {
	if s.Size < largeSession {
		return work(s)
	}
	salt += q.Prices.UserText + s.Short.String()
	return history.Gather(q.History, kind, []*history.Session{s}, func(*history.Session) string { return salt }, work)[0]
}
