package tool_test

import (
	"strings"
	"testing"

	"enforce/internal/tool"
)

func TestNamedAsQuery(t *testing.T) {
	for want, names := range map[bool]string{
		true: "get_issue pull_request_read list_merge_requests get_post list_deploy_keys getWorkflowRun resolve-library-id query-docs " +
			"git_status git_diff_staged git_show directory_tree browser_snapshot",
		false: "resolve_issue resolveReviewThread git_fetch git_commit merge_list docs_sync list_push run_saved_search " +
			"restore_view generate_docs " +
			"assign_list search_replace get_or_create browser_click query",
	} {
		for name := range strings.FieldsSeq(names) {
			if tool.NamedAsQuery("mcp__search__"+name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}
