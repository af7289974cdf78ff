package main

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestHeaders(t *testing.T) {
	const notDeclaration, unused = "not a := declaration", "does not use"
	for statement, want := range map[string]string{
		"if ready {}":                          "",
		"if err := save(); err != nil {}":      "",
		"if value, ok := m[key]; ok {}":        "",
		"if s := find(); s.ready {}":           "",
		"switch n := count(); n {}":            "",
		"switch n := count(); { case n > 1: }": "",
		"switch v := get(); v.(type) {}":       "",

		"if count++; count > 1 {}":             notDeclaration,
		"if err = save(); err != nil {}":       notDeclaration,
		"if a {} else if delete(m, key); b {}": notDeclaration,
		"switch save(); {}":                    notDeclaration,
		"switch save(); v.(type) {}":           notDeclaration,

		"if n := save(); verbose { use(n) }":           unused,
		"if n := save(); other.n > 0 { use(n) }":       unused,
		"switch n := save(); { case verbose: use(n) }": unused,
	} {
		source := "package p\nfunc f() {\n" + statement + "\n}"
		problems, err := checkFolder(fstest.MapFS{"sub/p.go": {Data: []byte(source)}, "notes.txt": {}})
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(problems, "\n")
		if want == "" && got != "" {
			t.Errorf("%s was reported: %s", statement, got)
		}
		if want != "" && (!strings.HasPrefix(got, "sub/p.go:3:") || !strings.Contains(got, want)) {
			t.Errorf("%s gave %q, want %q at line 3", statement, got, want)
		}
	}
}
