// Command release writes what ships beside the binary into build/: shell completions,
// the man pages and the third-party licences. GoReleaser runs it from the repository root.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	program = "./cmd/tracewalk"
	folder  = "build"
)

func main() {
	version := flag.String("version", "", "the `version` at the foot of each man page")
	flag.Parse()
	if err := run(*version); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(version string) error {
	// Pages of commands that no longer exist must not be left over from an earlier build.
	if err := os.RemoveAll(filepath.Join(folder, "man")); err != nil {
		return err
	}
	for _, name := range []string{"completions", "man"} {
		if err := os.MkdirAll(filepath.Join(folder, name), 0o755); err != nil {
			return err
		}
	}
	if err := writeCompletions(version); err != nil {
		return err
	}
	if err := writeManPages(version); err != nil {
		return err
	}
	text, err := licences("linux", "darwin", "windows")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "THIRD_PARTY_LICENSES"), text, 0o644)
}

func writeCompletions(version string) error {
	fileOfShell := map[string]string{
		"bash":       "tracewalk.bash",
		"zsh":        "_tracewalk",
		"fish":       "tracewalk.fish",
		"powershell": "tracewalk.ps1",
	}
	for shell, name := range fileOfShell {
		script, err := runProgram(version, "completion", shell)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, "completions", name), script, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// writeManPages writes each page as it is, for the archives, and compressed, for Debian.
func writeManPages(version string) error {
	manFolder := filepath.Join(folder, "man")
	if _, err := runProgram(version, "man", manFolder); err != nil {
		return err
	}
	entries, err := os.ReadDir(manFolder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := writeGzippedCopy(filepath.Join(manFolder, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// runProgram runs tracewalk from source, and returns what it prints.
func runProgram(version string, args ...string) ([]byte, error) {
	goRun := []string{"run", "-tags=man", "-ldflags=-X main.version=" + version, program}
	return goTool(nil, append(goRun, args...)...)
}

// goTool returns what the go command prints, with more in its environment.
func goTool(env []string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return out, nil
}

func writeGzippedCopy(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err = w.Write(data)
	if err := errors.Join(err, w.Close()); err != nil {
		return err
	}
	return os.WriteFile(path+".gz", packed.Bytes(), 0o644)
}
