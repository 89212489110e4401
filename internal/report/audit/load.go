package audit

import (
	"context"
	"slices"
	"strings"

	"enforce/internal/instructions"
	"enforce/internal/pack"
	"enforce/policy"
)

// LoadInstructions returns the project's instruction files, and the repository that they speak of.
func LoadInstructions(ctx context.Context, project *policy.Project) (*instructions.Set, *pack.Repo, error) {
	repo, err := pack.Open(ctx, project)
	if err != nil {
		return nil, nil, err
	}
	candidates := slices.DeleteFunc(slices.Clone(repo.AllPaths()), func(name string) bool {
		return !strings.HasSuffix(name, ".md") || repo.Hides(name)
	})
	return instructions.Load(project, candidates), repo, nil
}
