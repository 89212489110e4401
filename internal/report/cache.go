package report

import "enforce/internal/session"

// largeSession is the size from which a report on one session is worth caching.
const largeSession = 16 << 20

// CacheIfLarge is [session.Gather] for a report on one session, which it caches only if the session is large.
// salt stands for whatever else the report depends on.
func CacheIfLarge[T any](q Query, kind string, s *session.Session, salt string, work func(*session.Session) T) T {
	if s.Size < largeSession {
		return work(s)
	}
	salt += q.Prices.UserText + s.Short.String()
	return session.Gather(q.History, kind, []*session.Session{s}, func(*session.Session) string { return salt }, work)[0]
}
