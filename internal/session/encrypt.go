package session

import (
	"crypto/sha3"
	"crypto/subtle"
	"fmt"
	"strings"
)

// EncryptedPaths is paths as the cache keeps them. They must stay exact to be found on disk, and yet may hold a secret.
// So they are encrypted under the path, size and time of the log that they came from, none of which the cache has.
type EncryptedPaths []byte

// crypt encrypts or decrypts. No two contents share a key, since a log that changes has another stamp.
func crypt(data []byte, purpose, logPath string, stamp uint64) []byte {
	stream := sha3.SumSHAKE128(fmt.Appendf(nil, "%s %x %s", purpose, stamp, logPath), len(data))
	subtle.XORBytes(stream, stream, data)
	return stream
}

func (l Log) encryptDir(dir string) EncryptedPaths {
	return crypt([]byte(dir), "folder", l.Path, l.stamp())
}

func (l Log) decryptDir(dir EncryptedPaths) string {
	return string(crypt(dir, "folder", l.Path, l.stamp()))
}

// EncryptPaths encrypts the paths that a kind of report has found in the session's logs.
func (s *Session) EncryptPaths(kind string, paths []string) EncryptedPaths {
	var joined []byte
	for _, path := range paths {
		joined = append(joined, strings.ReplaceAll(path, "\x00", "")+"\x00"...)
	}
	return crypt(joined, kind, s.Logs[0].Path, s.stamp())
}

// DecryptPaths undoes [Session.EncryptPaths].
func (s *Session) DecryptPaths(kind string, paths EncryptedPaths) []string {
	return strings.Split(string(crypt(paths, kind, s.Logs[0].Path, s.stamp())), "\x00")
}
