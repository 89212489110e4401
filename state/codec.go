package state

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/cespare/xxhash/v2"
)

// codec reads or writes a record's fields as varints, so that each record lists
// them once. The standard encoders build tables by reflection on first use,
// which in a process that lives for a millisecond is every use.
type codec struct {
	data []byte
	// whole is the record being read, of which its strings are parts.
	whole   string
	reading bool
	bad     bool
}

type record interface{ fields(*codec) }

// header precedes each record's fields.
type header struct {
	sum    uint32 // of the fields; bbolt has no checksum for values
	minute uint32 // of writing
}

const headerSize = 8

func headerOf(data []byte) header {
	return header{binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])}
}

func encode(r record, now time.Time, sizeHint int) []byte {
	c := codec{data: make([]byte, headerSize, sizeHint+256)}
	r.fields(&c)
	binary.LittleEndian.PutUint32(c.data, uint32(xxhash.Sum64(c.data[headerSize:])))
	binary.LittleEndian.PutUint32(c.data[4:], uint32(now.Unix()/60))
	return c.data
}

func decode(data []byte, r record) error {
	if len(data) >= headerSize && headerOf(data).sum == uint32(xxhash.Sum64(data[headerSize:])) {
		c := codec{data: data[headerSize:], whole: string(data), reading: true}
		r.fields(&c)
		if !c.bad {
			return nil
		}
	}
	return errors.New("a record is garbled")
}

func (c *codec) number(n uint64) uint64 {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, n)
		return n
	}
	n, size := binary.Uvarint(c.data)
	if size < 0 {
		c.bad, size = true, len(c.data)
	}
	c.data = c.data[size:]
	return n
}

// length is a number that cannot exceed the data that is left.
func (c *codec) length(n int) int {
	length := c.number(uint64(n))
	if c.reading && length > uint64(len(c.data)) {
		c.bad, length = true, 0
	}
	return int(length)
}

func (c *codec) hash(fields ...*uint64) {
	for _, f := range fields {
		*f = c.number(*f)
	}
}

func (c *codec) int(fields ...*int) {
	for _, f := range fields {
		*f = int(c.number(uint64(*f)))
	}
}

func (c *codec) bool(fields ...*bool) {
	for _, f := range fields {
		var n uint64
		if *f {
			n = 1
		}
		*f = c.number(n) == 1
	}
}

func (c *codec) time(fields ...*time.Time) {
	for _, f := range fields {
		var n uint64
		if !f.IsZero() {
			n = uint64(f.UnixNano())
		}
		n = c.number(n)
		if c.reading && n != 0 {
			*f = time.Unix(0, int64(n))
		}
	}
}

// textFields takes ids, and text that was scrubbed before it was stored.
func textFields[T ~string](c *codec, fields ...*T) {
	for _, f := range fields {
		if n := c.length(len(*f)); c.reading {
			*f, c.data = T(c.whole[len(c.whole)-len(c.data):][:n]), c.data[n:]
		} else {
			c.data = append(c.data, *f...)
		}
	}
}

func list[T any](c *codec, items *[]T, fields func(*T, *codec)) {
	if n := c.length(len(*items)); c.reading && n > 0 {
		*items = make([]T, n, n+1)
	}
	for i := range *items {
		fields(&(*items)[i], c)
	}
}
