package state

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/cespare/xxhash/v2"
)

// recordCodec reads or writes a record's fields as varints, so that each record lists
// them once. The standard encoders build tables by reflection on first use,
// which in a process that lives for a millisecond is every use.
type recordCodec struct {
	data []byte
	// whole is the record being read, of which its strings are parts.
	whole     string
	reading   bool
	malformed bool
}

type record interface{ fields(*recordCodec) }

// checksumAndTime precedes each record's fields.
type checksumAndTime struct {
	sum    uint32 // of the fields; bbolt has no checksum for values
	minute uint32 // of writing
}

const headerSize = 8

func headerOf(data []byte) checksumAndTime {
	return checksumAndTime{binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])}
}

func encode(r record, now time.Time, sizeHint int) []byte {
	c := recordCodec{data: make([]byte, headerSize, sizeHint+256)}
	r.fields(&c)
	binary.LittleEndian.PutUint32(c.data, uint32(xxhash.Sum64(c.data[headerSize:])))
	binary.LittleEndian.PutUint32(c.data[4:], uint32(now.Unix()/60))
	return c.data
}

func decode(data []byte, r record) error {
	if len(data) >= headerSize && headerOf(data).sum == uint32(xxhash.Sum64(data[headerSize:])) {
		c := recordCodec{data: data[headerSize:], whole: string(data), reading: true}
		r.fields(&c)
		if !c.malformed {
			return nil
		}
	}
	return errors.New("a record is garbled")
}

func (c *recordCodec) number(n uint64) uint64 {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, n)
		return n
	}
	n, size := binary.Uvarint(c.data)
	if size < 0 {
		c.malformed, size = true, len(c.data)
	}
	c.data = c.data[size:]
	return n
}

// length is a number that cannot exceed the data that is left.
func (c *recordCodec) length(n int) int {
	length := c.number(uint64(n))
	if c.reading && length > uint64(len(c.data)) {
		c.malformed, length = true, 0
	}
	return int(length)
}

func (c *recordCodec) hash(fields ...*uint64) {
	for _, f := range fields {
		*f = c.number(*f)
	}
}

func (c *recordCodec) int(fields ...*int) {
	for _, f := range fields {
		*f = int(c.number(uint64(*f)))
	}
}

func (c *recordCodec) bool(fields ...*bool) {
	for _, f := range fields {
		var n uint64
		if *f {
			n = 1
		}
		*f = c.number(n) == 1
	}
}

func (c *recordCodec) time(fields ...*time.Time) {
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
func textFields[T ~string](c *recordCodec, fields ...*T) {
	for _, f := range fields {
		n := c.length(len(*f))
		if c.reading {
			*f = T(c.whole[len(c.whole)-len(c.data):][:n])
			c.data = c.data[n:]
		} else {
			c.data = append(c.data, *f...)
		}
	}
}

func list[T any](c *recordCodec, items *[]T, fields func(*T, *recordCodec)) {
	n := c.length(len(*items))
	if c.reading && n > 0 {
		*items = make([]T, n, n+1)
	}
	for i := range *items {
		fields(&(*items)[i], c)
	}
}
