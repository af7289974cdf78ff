package samples

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// The files that [PlayRun] appends to.
const (
	SpansFile = "run.jsonl"
	UsageFile = "token_usage.csv"
)

// PlayRun simulates one agent run after another, appending their spans and a
// row for each model call to two files in dir. A simulated second lasts for
// pace, so time.Second plays in real time. Every play has the same steps and
// token counts, under new ids and current times. It returns nil once ctx ends.
func PlayRun(ctx context.Context, dir string, pace time.Duration) (err error) {
	p := player{ctx: ctx, pace: pace, random: rand.New(rand.NewPCG(1, 2))}
	p.spans, err = openLog(dir, SpansFile, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.spans.Close()) }()
	p.usage, err = openLog(dir, UsageFile, usageHeader)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.usage.Close()) }()
	for p.playing() {
		p.writeReport()
		p.pause(4)
	}
	return p.err
}

func openLog(dir, name, header string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.Size() == 0 {
		_, err = file.WriteString(header)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// player acts out a script. Once it stops playing, its steps do nothing.
type player struct {
	ctx          context.Context
	pace         time.Duration
	random       *rand.Rand
	spans, usage *os.File
	err          error
}

func (p *player) playing() bool { return p.err == nil && p.ctx.Err() == nil }

func (p *player) pause(seconds float64) {
	if !p.playing() {
		return
	}
	select {
	case <-p.ctx.Done():
	case <-time.After(time.Duration(seconds * float64(p.pace))):
	}
}

// about returns n, give or take a tenth.
func (p *player) about(n int) int { return n*9/10 + p.random.IntN(n/5+1) }

// run plays a root span around its steps.
func (p *player) run(name string, steps func(root *span)) {
	root := &span{
		TraceID: fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()),
		RunID:   fmt.Sprintf("run-%08x", rand.Uint32()),
		Name:    name,
		Kind:    "workflow",
	}
	p.play(root, func() { steps(root) })
}

// play writes a span as running, does its work, and writes it as finished.
func (p *player) play(s *span, work func()) {
	s.ID = fmt.Sprintf("%016x", rand.Uint64())
	s.Start = time.Now().UTC()
	p.writeSpan(s)
	work()
	s.End = new(time.Now().UTC())
	p.writeSpan(s)
}

func (p *player) agent(parent *span, name string, steps func(agent *span)) {
	s := parent.child(name, "agent")
	s.Agent = name
	p.play(s, func() { steps(s) })
}

func (p *player) tool(parent *span, name, query, result string) {
	s := parent.child("execute_tool "+name, "tool")
	s.Tool = name
	s.Arguments = map[string]string{"query": query}
	p.play(s, func() {
		p.pause(float64(p.about(450)) / 1000)
		s.Result = result
	})
}

// llm is a model and how fast it works, in tokens a second.
type llm struct {
	provider, name        string
	readSpeed, writeSpeed float64
}

// reply is the outcome of a model call.
type reply struct {
	Input  int    `json:"input_tokens,omitempty"`
	Cached int    `json:"cached_input_tokens,omitempty"`
	Output int    `json:"output_tokens,omitempty"`
	Finish string `json:"finish_reason,omitempty"`
}

func (p *player) chat(parent *span, model llm, r reply) {
	s := parent.child("chat "+model.name, "chat")
	s.Provider = model.provider
	s.Model = model.name
	reading := float64(r.Input) / model.readSpeed
	writing := float64(r.Output) / model.writeSpeed
	p.play(s, func() {
		p.pause(reading + writing)
		s.reply = r
	})
	p.writeUsage(s, reading/(reading+writing))
}
