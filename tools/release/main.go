// Command release writes what ships beside the binary into build/: shell completions,
// the man page and the third-party licences. GoReleaser runs it from the repository root.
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
	version := flag.String("version", "", "the `version` at the foot of the man page")
	flag.Parse()
	if err := run(*version); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(version string) (err error) {
	files := map[string][]byte{}
	for name, args := range map[string][]string{
		"completions/tracewalk.bash": {"completion", "bash"},
		"completions/_tracewalk":     {"completion", "zsh"},
		"completions/tracewalk.fish": {"completion", "fish"},
		"completions/tracewalk.ps1":  {"completion", "powershell"},
		"tracewalk.1":                {"man"},
	} {
		if files[name], err = goTool(nil, append([]string{"run", "-ldflags=-X main.version=" + version, program}, args...)...); err != nil {
			return err
		}
	}
	if files["tracewalk.1.gz"], err = gzipped(files["tracewalk.1"]); err != nil {
		return err
	}
	if files["THIRD_PARTY_LICENSES"], err = licences("linux", "darwin", "windows"); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(folder, "completions"), 0o755); err != nil {
		return err
	}
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), content, 0o644))
	}
	return err
}

// goTool returns what the go command prints, with more in its environment.
func goTool(env []string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return out, nil
}

func gzipped(data []byte) ([]byte, error) {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(data)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}
