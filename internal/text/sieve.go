package text

// Sieve finds the places in a text where one of many three-byte strings may
// begin, in either case. It has false alarms, a few in a hundred bytes, but no misses.
type Sieve [4096]uint8

func sieveSlot(bytes uint32) uint32 { return bytes << 8 * 0x9e3779b1 >> 20 }

// Add puts the first three bytes of s in the sieve.
func (v *Sieve) Add(s string) {
	v[sieveSlot(uint32(s[0])|uint32(s[1])<<8|uint32(s[2])<<16|0x202020)] = 1
}

// Next returns the first such place in s from at on, or -1.
func (v *Sieve) Next(s string, at int) int {
	// Six places at a time, with one branch.
	for ; at+8 <= len(s); at += 6 {
		b := s[at : at+8]
		x := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		x |= 0x2020202020202020
		if v[sieveSlot(uint32(x))]|v[sieveSlot(uint32(x>>8))]|v[sieveSlot(uint32(x>>16))]|
			v[sieveSlot(uint32(x>>24))]|v[sieveSlot(uint32(x>>32))]|v[sieveSlot(uint32(x>>40))] != 0 {
			break
		}
	}
	for ; at+3 <= len(s); at++ {
		if v[sieveSlot(uint32(s[at])|uint32(s[at+1])<<8|uint32(s[at+2])<<16|0x202020)] != 0 {
			return at
		}
	}
	return -1
}
