package turns_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestAWorktreeBelongsToItsRepository(t *testing.T) {
	root := t.TempDir()
	in := func(path string) string { return filepath.Join(root, path) }
	for path, text := range map[string]string{
		"shop/.git/HEAD":    "ref: refs/heads/main",
		"hotfix/.git":       "gitdir: " + in("shop/.git/worktrees/hotfix") + "\n",
		"relative/.git":     "gitdir: ../shop/.git/worktrees/relative\n",
		"docs/main/.git":    "gitdir: " + in("docs/.bare/worktrees/main"),
		"shop/library/.git": "gitdir: ../.git/modules/library",
	} {
		if os.MkdirAll(filepath.Dir(in(path)), 0o700) != nil || os.WriteFile(in(path), []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	file := reader.File{Symbols: record.NewSymbols(), States: map[any]any{}}
	for folder, want := range map[string]string{
		in("shop"):                           in("shop"),
		in("shop/api"):                       in("shop/api"),
		in("hotfix"):                         in("shop"),
		in("hotfix/api"):                     in("shop/api"),
		in("relative"):                       in("shop"),
		in("docs/main"):                      in("docs"),
		in("shop/library"):                   in("shop/library"), // a submodule
		"/gone/shop/.claude/worktrees/42":    "/gone/shop",
		"/gone/shop/.worktrees/42/api":       "/gone/shop/api",
		`C:\shop\.claude\worktrees\42`:       `C:\shop`,
		"/gone/a/.codex/worktrees/1f2e/shop": "/gone/a/.codex/worktrees/1f2e/shop",
		"/gone/worktrees/shop":               "/gone/worktrees/shop",
		"":                                   "",
	} {
		if got := file.Symbols.Text(turns.Project(file, file.Symbols.Intern(folder))); got != want {
			t.Errorf("%s is of the project %s, want %s", folder, got, want)
		}
	}
}
