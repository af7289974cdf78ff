package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tracewalk": main})
}

// TestScripts runs testdata/script. $SAMPLES is the sample-traces folder.
func TestScripts(t *testing.T) {
	samples, err := filepath.Abs("../../sample-traces")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("TZ", "UTC")
			env.Setenv("SAMPLES", samples)
			return nil
		},
	})
}
