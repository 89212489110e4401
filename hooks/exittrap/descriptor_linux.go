package exittrap

import (
	"os"
	"strconv"
)

// pathOf returns the name of a descriptor's file, or "".
func pathOf(descriptor int) string {
	path, _ := os.Readlink("/proc/self/fd/" + strconv.Itoa(descriptor)) // without /proc there is no telling
	return path
}
