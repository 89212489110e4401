// Command enforce-precompact is the hook that runs before a conversation is compacted.
package main

import (
	"enforce/hooks"
	"enforce/hooks/checks/beforecompact"
	"enforce/hooks/event"
)

func main() { hooks.Main(event.BeforeCompact, beforecompact.Checks()...) }
