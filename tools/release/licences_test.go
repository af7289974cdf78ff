package main

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLicencesFromAPackageUpToItsModule(t *testing.T) {
	root := t.TempDir()
	files := fstest.MapFS{}
	for _, name := range []string{
		"LICENSE", "lib/LICENSE.txt", "lib/NOTICE", "lib/license_test.go", "lib/used/COPYING", "lib/unused/LICENSE", "bare/bare.go",
	} {
		files[name] = new(fstest.MapFile)
	}
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	titles := func(dir string, module goModule) ([]string, error) {
		paths := map[string]string{}
		module.Dir = filepath.Join(root, module.Path)
		err := goPackage{Dir: filepath.Join(root, dir), Module: &module}.addLicences(paths)
		return slices.Sorted(maps.Keys(paths)), err
	}

	got, err := titles("lib/used", goModule{Path: "lib", Version: "v1"})
	if want := []string{"lib v1: LICENSE.txt", "lib v1: NOTICE", "lib v1: used/COPYING"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("a dependency has %q, %v; want %q", got, err, want)
	}
	got, err = titles("lib/used", goModule{Path: "lib", Main: true})
	if want := []string{"lib: used/COPYING"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("our own module has %q, %v; want %q", got, err, want)
	}
	if got, err := titles("bare", goModule{Path: "bare"}); err == nil {
		t.Errorf("a module with no licence passed, with %q", got)
	}
}

func TestTheProgramsLicences(t *testing.T) {
	t.Chdir("../..")
	text, err := licences(runtime.GOOS)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"The Go Authors", "github.com/spf13/cobra v", "Pydantic Services Inc."} {
		if !strings.Contains(string(text), want) {
			t.Errorf("the licences lack %q", want)
		}
	}
}
