package diff

import "strings"

// AppendCompact appends a line without its white space.
func AppendCompact(buffer []byte, line string) []byte {
	for i := range len(line) {
		if line[i] > ' ' {
			buffer = append(buffer, line[i])
		}
	}
	return buffer
}

// CompactLines returns the lines that are not blank, without their white space.
func CompactLines(content string) []string {
	var lines []string
	buffer := make([]byte, 0, len(content))
	var ends []int
	for line := range strings.Lines(content) {
		n := len(buffer)
		buffer = AppendCompact(buffer, line)
		if len(buffer) > n {
			ends = append(ends, len(buffer))
		}
	}
	all := string(buffer)
	start := 0
	for _, end := range ends {
		lines = append(lines, all[start:end])
		start = end
	}
	return lines
}
