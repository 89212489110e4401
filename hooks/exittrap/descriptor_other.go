//go:build !linux && !darwin

package exittrap

// Supported reports whether this system can tell which file a descriptor leads to.
const Supported = false

func appendsTo(int) string { return "" }
