package audit

import (
	"enforce/installer"
	"enforce/internal/instructions"
	"enforce/internal/text"
)

// PlanRemoval returns the changes that take the removable duplicates out of their files.
func PlanRemoval(t installer.Target, set *instructions.Set, duplicates []instructions.Duplicate) ([]*installer.Change, error) {
	var changes []*installer.Change
	for _, f := range set.Files {
		rules := instructions.Removable(f, duplicates)
		if rules == nil {
			continue
		}
		remove := func(saved []byte) ([]byte, error) { return f.Without(saved, rules) }
		change, err := t.Edit(f.Real, remove, "removed "+text.Count(len(rules), "duplicate rule"))
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}
