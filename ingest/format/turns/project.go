package turns

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// projects remembers the project of each folder, for all files of a load.
type projects struct{ byFolder map[string]string }

// Project returns the project of a session that began in a folder. That is the folder itself,
// unless it is in a git worktree, which belongs to its repository.
func Project(file reader.File, folder record.Symbol) record.Symbol {
	known := reader.Shared[projects](file)
	if known.byFolder == nil {
		known.byFolder = map[string]string{}
	}
	path := file.Symbols.Text(folder)
	project, found := known.byFolder[path]
	if !found {
		project = inRepository(path)
		known.byFolder[strings.Clone(path)] = strings.Clone(project)
	}
	return file.Symbols.Intern(project)
}

// agentWorktree matches the part of a path that is a worktree which an agent made inside its
// repository. The path alone shows that, even once the worktree has been removed.
var agentWorktree = regexp.MustCompile(`[/\\]\.((claude|gemini|qwen)[/\\])?worktrees[/\\][^/\\]+`)

// inRepository returns the folder of a repository that corresponds to a folder of its worktree.
func inRepository(folder string) string {
	// A path that begins with two separators is on another machine, which is never asked.
	isLocal := filepath.IsAbs(folder) && !StartsWith(filepath.ToSlash(folder), "//")
	for top := folder; isLocal && top != filepath.Dir(top); top = filepath.Dir(top) {
		link := filepath.Join(top, ".git")
		if _, err := os.Lstat(link); err != nil {
			continue
		}
		if repository := repositoryOf(link); repository != "" {
			return filepath.Join(repository, strings.TrimPrefix(folder, top))
		}
		break
	}
	return agentWorktree.ReplaceAllString(folder, "")
}

// repositoryOf returns the repository that a worktree's .git file names, or "". The file
// reads "gitdir: REPOSITORY/.git/worktrees/NAME".
func repositoryOf(link string) string {
	gitFolder, isLink := strings.CutPrefix(ReadSmallFile(link), "gitdir: ")
	worktrees := filepath.Dir(gitFolder)
	if !isLink || filepath.Base(worktrees) != "worktrees" {
		return ""
	}
	if !filepath.IsAbs(worktrees) {
		worktrees = filepath.Join(filepath.Dir(link), worktrees)
	}
	// A bare repository is that folder itself.
	repository := filepath.Dir(worktrees)
	if name := filepath.Base(repository); name == ".git" || name == ".bare" {
		return filepath.Dir(repository)
	}
	return repository
}

// ReadSmallFile returns the first few KiB of a regular file without white space around them, or "".
func ReadSmallFile(path string) string {
	const longest = 4096
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, longest))
	return strings.TrimSpace(string(text))
}
