package agent

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Server is an MCP server that is switched on in a file.
type Server struct{ Name, File string }

// Servers collects a client's MCP servers from its files, the one that wins first.
type Servers struct {
	// ToolPrefix stands before a server's name in the names of its tools.
	ToolPrefix string

	listed   []Server
	disabled []string
}

// Add takes a server that a file switches on, unless an earlier file did.
func (s *Servers) Add(file, name string) {
	if !slices.ContainsFunc(s.listed, func(other Server) bool { return other.Name == name }) {
		s.listed = append(s.listed, Server{Name: name, File: file})
	}
}

// Disable takes a server that any file switches off.
func (s *Servers) Disable(name string) { s.disabled = append(s.disabled, name) }

// AddJSON takes the servers of a JSON object that configures them by name.
func (s *Servers) AddJSON(file string, servers gjson.Result) {
	servers.ForEach(func(name, config gjson.Result) bool {
		if config.IsObject() && config.Get("enabled").Type != gjson.False && !config.Get("disabled").Bool() {
			s.Add(file, name.Str)
		} else {
			s.Disable(name.Str)
		}
		return true
	})
}

// DisableJSON takes a JSON list of the names that are switched off.
func (s *Servers) DisableJSON(names gjson.Result) {
	for _, name := range names.Array() {
		s.Disable(name.Str)
	}
}

// Enabled returns the servers that the client starts.
func (s Servers) Enabled() []Server {
	return slices.DeleteFunc(slices.Clone(s.listed), func(server Server) bool {
		return slices.ContainsFunc(s.disabled, func(name string) bool { return strings.EqualFold(name, server.Name) })
	})
}
