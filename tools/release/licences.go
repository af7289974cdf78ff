package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// goPackage is what go list says of a package.
type goPackage struct {
	Dir    string
	Module *goModule
}

type goModule struct {
	Path, Version, Dir string
	Main               bool
}

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)([-_][\w.-]+|\.(txt|md))?$`)

// licences joins the licence files of all that is linked into the program on these systems.
func licences(systems ...string) ([]byte, error) {
	root, err := goTool(nil, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	standard := &goModule{Path: "Go", Version: runtime.Version(), Dir: string(bytes.TrimSpace(root))}
	paths := map[string]string{} // by title
	for _, system := range systems {
		list, err := goTool([]string{"CGO_ENABLED=0", "GOOS=" + system}, "list", "-deps", "-json=Dir,Module", program)
		if err != nil {
			return nil, err
		}
		for decoder := json.NewDecoder(bytes.NewReader(list)); decoder.More(); {
			var p goPackage
			if err := decoder.Decode(&p); err != nil {
				return nil, err
			}
			p.Module = cmp.Or(p.Module, standard)
			if err := p.addLicences(paths); err != nil {
				return nil, err
			}
		}
	}
	out := bytes.NewBufferString("tracewalk includes the following works, under these terms.\n")
	rule := strings.Repeat("=", 80)
	for _, title := range slices.Sorted(maps.Keys(paths)) {
		text, err := os.ReadFile(paths[title])
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(out, "\n%s\n%s\n%s\n\n%s\n", rule, title, rule, bytes.Trim(text, "\r\n"))
	}
	return out.Bytes(), nil
}

// addLicences looks from the package's folder up to its module's, since code or data
// that a module took from elsewhere, such as our price table, has its own licence beside it.
func (p goPackage) addLicences(paths map[string]string) error {
	module := p.Module
	found := module.Main
	for dir := p.Dir; len(dir) >= len(module.Dir); dir = filepath.Dir(dir) {
		if dir == module.Dir && module.Main {
			break // our own licence ships as a file of its own
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name := entry.Name()
			if entry.IsDir() || !licenceName.MatchString(name) || filepath.Ext(name) == ".go" {
				continue
			}
			path := filepath.Join(dir, name)
			owner := strings.TrimSpace(module.Path + " " + module.Version)
			title := owner + ": " + filepath.ToSlash(path[len(module.Dir)+1:])
			paths[title] = path
			found = true
		}
	}
	if !found {
		return fmt.Errorf("%s has no licence file in %s", module.Path, module.Dir)
	}
	return nil
}
