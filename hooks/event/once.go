package event

import (
	"slices"

	"enforce/state"
)

// maxRemembered is the length of a [Memory].
const maxRemembered = 48

// Memory is the latest hashes that were added to it, oldest first.
type Memory struct{ hashes *[]uint64 }

// Memory returns the list of this name in a session, or with session "" in the project.
func (env *Env) Memory(session, name string) Memory {
	// It is kept as the record of a thread that no client could name, and pruned like any other.
	return Memory{&env.State.Loops(state.Thread{Session: session, Agent: "\x00" + name}).Advised}
}

// Add reports whether the hash is new.
func (m Memory) Add(hash uint64) bool {
	if m.Has(hash) {
		return false
	}
	*m.hashes = append((*m.hashes)[max(len(*m.hashes)+1-maxRemembered, 0):], hash)
	return true
}

// Has reports whether the hash was added.
func (m Memory) Has(hash uint64) bool { return slices.Contains(*m.hashes, hash) }

// MoveTo replaces the other's hashes with these, and leaves none here.
func (m Memory) MoveTo(other Memory) { *other.hashes, *m.hashes = *m.hashes, nil }

// Repeated reports whether another run of the hook has had this same event.
func (env *Env) Repeated(e *Event) bool {
	if e.Delivery != 0 && !e.claimed {
		e.claimed, e.repeated = true, !env.Memory("", "deliveries").Add(e.Delivery)
	}
	return e.repeated
}
