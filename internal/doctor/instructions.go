package doctor

import (
	"fmt"
	"slices"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/instructions"
	"enforce/internal/text"
)

// maxInstructions is how many bytes of instructions an agent may be sent without a finding: about 4,000 tokens.
const maxInstructions = 16 << 10

// instructionFindings finds the agents that are sent too much with every request,
// and the files for one folder that are too large by themselves.
func (e projectChecker) instructionFindings(candidates []string) []Finding {
	set := instructions.Load(e.Project, candidates)
	agents := agents.WithVariants()
	slices.SortStableFunc(agents, func(a, b agent.Descriptor) int { return set.AlwaysLoadedBytes(b.Name) - set.AlwaysLoadedBytes(a.Name) })
	var found []Finding
	reported := map[*instructions.File]bool{} // a file that several agents load is one finding
	for _, agent := range agents {
		files := slices.DeleteFunc(slices.Clone(set.Files), func(f *instructions.File) bool {
			return reported[f] || f.AlwaysLoadedBytes(agent.Name) == 0
		})
		slices.SortStableFunc(files, func(a, b *instructions.File) int { return b.Bytes - a.Bytes })
		bytes := 0
		for _, f := range files {
			bytes += f.AlwaysLoadedBytes(agent.Name)
		}
		if bytes > maxInstructions {
			for _, f := range files {
				reported[f] = true
			}
			found = append(found, e.tooLongFinding(files, bytes, "every request"))
		}
	}
	for _, f := range set.Files {
		onDemand := slices.ContainsFunc(f.Readers, func(r instructions.Reader) bool { return r.Scope != "" })
		if onDemand && !reported[f] && f.Bytes > maxInstructions {
			found = append(found, e.tooLongFinding([]*instructions.File{f}, f.Bytes, "each request once it is loaded"))
		}
	}
	return found
}

func (e projectChecker) tooLongFinding(files []*instructions.File, bytes int, when string) Finding {
	f := Finding{Kind: Instructions, Tokens: text.TokensIn(bytes), Next: "enforce instructions audit"}
	for _, file := range files[:min(len(files), maxPaths)] {
		f.Paths = append(f.Paths, e.displayName(file.Path))
	}
	f.Points = minorPoints + text.TokensIn(bytes-maxInstructions)/1000
	f.Summary = fmt.Sprintf("%s: %s of instructions, sent with %s", andMore(f.Paths, len(files)), text.Size(bytes), when)
	return f
}
