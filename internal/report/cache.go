package report

import "enforce/internal/history"

// largeSession is the size from which a report on one session is worth caching.
const largeSession = 16 << 20

// CacheIfLarge is [history.Gather] for a report on one session, which it caches only if the session is large.
// salt stands for whatever else the report depends on.
func CacheIfLarge[T any](q Query, kind string, s *history.Session, salt string, work func(*history.Session) T) T {
	if s.Size < largeSession {
		return work(s)
	}
	salt += q.Prices.UserText + s.Short.String()
	return history.Gather(q.History, kind, []*history.Session{s}, func(*history.Session) string { return salt }, work)[0]
}
