//go:build man

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestManPages(t *testing.T) {
	folder := t.TempDir()
	root := newRootCommand()
	root.SetArgs([]string{"man", folder})
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	for name, parts := range map[string][]string{
		"tracewalk.1":       {`.TH "TRACEWALK" "1"`, ".SH FORMATS", ".SH EXIT STATUS", "tracewalk-stats(1)"},
		"tracewalk-why.1":   {"--limit", "--content"},
		"tracewalk-check.1": {".EX\n  p50|p95"},
	} {
		page, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range parts {
			if !strings.Contains(string(page), part) {
				t.Errorf("%s lacks %q", name, part)
			}
		}
	}
}
