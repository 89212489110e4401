package cursor

import (
	"strconv"
	"strings"
	"time"

	"enforce/hooks/agent"
)

func readAuthorship(read agent.TableReader) (agent.Authorship, error) {
	commits, err := readCommits(read)
	if err != nil {
		return agent.Authorship{}, err
	}
	files, err := readFiles(read)
	return agent.Authorship{Commits: commits, Files: files}, err
}

func readCommits(read agent.TableReader) ([]agent.ScoredCommit, error) {
	const columns = "commitHash branchName commitMessage commitDate scoredAt linesAdded linesDeleted " +
		"composerLinesAdded composerLinesDeleted tabLinesAdded tabLinesDeleted humanLinesAdded humanLinesDeleted"
	var commits []agent.ScoredCommit
	err := read("scored_commits", columns, func(row []string) {
		counts := row[5:]
		if strings.Join(counts, "") == "" { // it is not scored yet
			return
		}
		c := agent.ScoredCommit{Hash: row[0], Branch: row[1], Message: row[2], Time: firstTime(row[3], row[4])}
		for i, lines := range [...]*agent.LineCounts{&c.All, &c.Agent, &c.Tab, &c.Human} {
			lines.Added, _ = strconv.Atoi(counts[2*i]) // 0 for a column that this version lacks
			lines.Deleted, _ = strconv.Atoi(counts[2*i+1])
		}
		commits = append(commits, c)
	})
	return commits, err
}

func readFiles(read agent.TableReader) ([]agent.TrackedFile, error) {
	var files []agent.TrackedFile
	for _, table := range []struct {
		name, pathColumn, timeColumn string
		deleted                      bool
	}{
		{"tracked_file_content", "gitPath", "createdAt", false},
		{"ai_code_hashes", "fileName", "createdAt", false},
		{"ai_deleted_files", "gitPath", "deletedAt", true},
	} {
		err := read(table.name, table.pathColumn+" conversationId model source "+table.timeColumn, func(row []string) {
			file := agent.TrackedFile{Path: row[0], Session: row[1], Model: row[2], Time: firstTime(row[4]), Deleted: table.deleted}
			author := row[3]
			if file.Path != "" && author != "tab" && author != "human" {
				files = append(files, file)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// firstTime reads the first of the values that is a time: as git prints one, as RFC 3339, or in milliseconds.
func firstTime(values ...string) time.Time {
	for _, value := range values {
		if n, err := strconv.ParseInt(value, 10, 48); err == nil {
			return time.UnixMilli(n)
		}
		for _, layout := range [...]string{"Mon Jan 2 15:04:05 2006 -0700", time.RFC3339} {
			if t, err := time.Parse(layout, value); err == nil {
				return t
			}
		}
	}
	return time.Time{}
}
