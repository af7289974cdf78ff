package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/tools/bench/workload"
)

// runner runs cases in a temporary folder.
type runner struct {
	settings
	ctx    context.Context
	folder string
	inputs map[string]*input
}

// input is a generated file or folder.
type input struct {
	workload.Written
	path string
	load time.Duration // once it has been measured
}

// result is what a case came to.
type result struct {
	usage
	bytes int64
	load  time.Duration // of its input, for a relative case
	peer  *usage
}

func (r *runner) build() (err error) {
	if r.binary != "" {
		r.binary, err = filepath.Abs(r.binary)
		return err
	}
	r.binary = filepath.Join(r.folder, "tracewalk.exe") // Windows needs the suffix, and others allow it
	cmd := exec.CommandContext(r.ctx, "go", "build", "-o", r.binary, "github.com/tracewalk/tracewalk/cmd/tracewalk")
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

// runAll goes on after a case has failed, and returns the errors of all.
func (r *runner) runAll(cases []benchCase, out *table) error {
	var failures []error
	for i, c := range cases {
		measured, err := r.run(c)
		switch {
		case r.ctx.Err() != nil:
			return r.ctx.Err()
		case err != nil:
			failures = append(failures, fmt.Errorf("%s/%s: %w", c.group, c.name, err))
		}
		out.add(c, measured, err)
		neededAgain := slices.ContainsFunc(cases[i+1:], func(later benchCase) bool { return later.input == c.input })
		if !neededAgain {
			failures = append(failures, os.RemoveAll(filepath.Join(r.folder, c.input)))
		}
	}
	return errors.Join(failures...)
}

// input returns a generated input, and writes it if this is its first use.
func (r *runner) input(name string) (*input, error) {
	if in := r.inputs[name]; in != nil {
		return in, nil
	}
	in := &input{path: filepath.Join(r.folder, name)}
	printed, err := r.runSelf("-write", name, "-out", in.path, "-seed", fmt.Sprint(r.seed), "-scale", fmt.Sprint(r.scale))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(printed, &in.Written); err != nil {
		return nil, err
	}
	r.inputs[name] = in
	return in, nil
}

// runSelf runs this program again, and returns its output.
func (r *runner) runSelf(args ...string) ([]byte, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(r.ctx, program, args...)
	cmd.Stderr = os.Stderr
	return cmd.Output()
}

func (r *runner) run(c benchCase) (result, error) {
	in, err := r.input(c.input)
	if err != nil {
		return result{}, err
	}
	if c.relative && in.load == 0 {
		if _, err := r.run(loadCase(c.input)); err != nil {
			return result{}, err
		}
	}
	jobs := []job{{program: r.binary, args: c.args, piped: c.piped, check: c.check}}
	if c.peer != nil && c.peer.installed() {
		jobs = append(jobs, job{program: c.peer.program, args: c.peer.args, check: c.peer.check})
	}
	medians, err := r.repeat(jobs, in)
	if err != nil {
		return result{}, err
	}
	measured := result{usage: medians[0], bytes: in.Bytes}
	if len(medians) > 1 {
		measured.peer = &medians[1]
	}
	if c.relative {
		measured.load = in.load
	} else if !c.piped {
		in.load = measured.Wall
	}
	return measured, nil
}

// job is a program to time.
type job struct {
	program string
	args    []string
	piped   bool
	check   checker
}

// repeat runs jobs in turn, so that a busy moment slows them alike, and checks their first answers.
func (r *runner) repeat(jobs []job, in *input) ([]usage, error) {
	runs := make([][]usage, len(jobs))
	output := filepath.Join(r.folder, "output")
	for round := range r.runs {
		for i, j := range jobs {
			used, err := r.time(j, in.path, output)
			if err == nil && round == 0 {
				err = r.verify(j.check, output, in.Totals)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", filepath.Base(j.program), err)
			}
			runs[i] = append(runs[i], used)
		}
	}
	medians := make([]usage, len(jobs))
	for i, all := range runs {
		medians[i] = usage{
			Wall: median(all, func(u usage) time.Duration { return u.Wall }),
			CPU:  median(all, func(u usage) time.Duration { return u.CPU }),
			Peak: median(all, func(u usage) int64 { return u.Peak }),
		}
	}
	return medians, nil
}

func median[T cmp.Ordered](all []usage, of func(usage) T) T {
	slices.SortFunc(all, func(a, b usage) int { return cmp.Compare(of(a), of(b)) })
	return of(all[len(all)/2])
}

// time runs a job with a new home folder, so that it finds no settings and no cache.
func (r *runner) time(j job, path, output string) (used usage, err error) {
	home, err := os.MkdirTemp(r.folder, "home")
	if err != nil {
		return used, err
	}
	defer os.RemoveAll(home)
	env := []string{"HOME=" + home, "USERPROFILE=" + home, "PATH=" + os.Getenv("PATH"), "TZ=UTC", "CLAUDE_CONFIG_DIR=" + path}
	timed := timedCommand{Program: j.program, Output: output, Dir: home, Env: env}
	if j.piped {
		timed.Input = path
		path = "-"
	}
	for _, arg := range j.args {
		timed.Args = append(timed.Args, strings.ReplaceAll(arg, inputMark, path))
	}
	text, _ := json.Marshal(timed) // strings always encode
	printed, err := r.runSelf("-time", string(text))
	if err != nil {
		return used, err
	}
	return used, json.Unmarshal(printed, &used)
}

func (r *runner) verify(check checker, output string, truth workload.Totals) error {
	file, err := os.Open(output)
	if err != nil {
		return err
	}
	defer file.Close()
	return check(answer{output: file, truth: truth, load: func() (io.Reader, error) {
		totals := output + ".totals"
		if _, err := r.time(job{program: r.binary, args: loadCase("").args}, output, totals); err != nil {
			return nil, err
		}
		printed, err := os.ReadFile(totals)
		return bytes.NewReader(printed), err
	}})
}
