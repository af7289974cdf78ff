package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tracewalk": main, "test-agent": testAgent})
}

// TestScripts runs testdata/script. $SAMPLES is the sample-traces folder.
func TestScripts(t *testing.T) {
	samples, err := filepath.Abs("../../sample-traces")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// backdate FILE makes a file look as if nothing writes to it any more.
			"backdate": func(ts *testscript.TestScript, _ bool, args []string) {
				old := time.Now().Add(-time.Hour)
				ts.Check(os.Chtimes(ts.MkAbs(args[0]), old, old))
			},
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("TZ", "UTC")
			env.Setenv("SAMPLES", samples)
			return nil
		},
	})
}
