// Command drain is the baseline for large inputs: it reads its input and keeps none of it.
package main

import "os"

func main() {
	for buf := make([]byte, 64<<10); ; {
		if _, err := os.Stdin.Read(buf); err != nil {
			return
		}
	}
}
