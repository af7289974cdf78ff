// Package conversationtest writes agent runs whose truth is known, in several dialects, for tests.
package conversationtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// What every story asks and answers. The claim is planted in one tool's result.
const (
	Question = "Why do some invoices lose a cent?"
	Claim    = "half to even since March"
	Answer   = "Rounding happens twice: " + Claim
	Model    = "claude-sonnet-4-5-20250929"

	// HeavyTool is called once, and its result of HeavyTokens is far larger than the rest.
	HeavyTool   = "fetch_logs"
	HeavyTokens = 20_000
)

// Cache is what happens to a story's prompt cache.
type Cache uint8

// The fates of a cache.
const (
	Warm  Cache = iota // every call but the first reads from it
	Clock              // the system prompt begins with the time, so no call does
	Idle               // one call comes after a pause of two hours
)

// Options choose a story.
type Options struct {
	Steps int // model calls, 12 or more
	Seed  uint64
	Cache Cache
	// Compact replaces the history with a summary, two thirds of the way through.
	Compact bool
}

// Story is one agent's run: each call but the last asks for a tool.
type Story struct {
	Steps []Step
	// Heavy and Claimed are the indexes of the steps whose results are the largest, and have the Claim.
	Heavy, Claimed int
	// CacheLostAt lists the calls, from 1, that paid again for a prefix.
	CacheLostAt []int
}

// Step is a model call, and the tool that it asked for.
type Step struct {
	At     time.Time
	Sent   []*Message // the system prompt, then the history
	Cached int        // tokens
	Reply  *Message
	Result *Message // nil in the last step
	// Compacted says that the history has just been replaced by a summary.
	Compacted bool
}

// Message has a role as conversation.Role spells it. A tool call's text is its arguments.
type Message struct {
	Role, Text, Tool, CallID string
	Tokens                   int
}

// Input is the tokens that a step's call was sent.
func (s Step) Input() (tokens int) {
	for _, m := range s.Sent {
		tokens += m.Tokens
	}
	return tokens
}

// New makes up a story. Its messages differ in characters per token.
func New(o Options) *Story {
	random := rand.New(rand.NewPCG(o.Seed, 0))
	s := &Story{Heavy: 2 + random.IntN(o.Steps/3-2)}
	s.Claimed = s.Heavy + 1
	pause := o.Steps/3 + random.IntN(o.Steps/2-o.Steps/3)
	system := filler(random, "system", 3000)
	history := []*Message{{Role: "user", Text: Question, Tokens: 12}}
	at := time.Date(2026, 11, 18, 11, 0, 0, 0, time.UTC)
	for n := range o.Steps {
		step := Step{Compacted: o.Compact && n == 2*o.Steps/3}
		if step.Compacted {
			history = []*Message{filler(random, "user", 400)}
		}
		isIdle := o.Cache == Idle && n == pause
		at = at.Add(6 * time.Second)
		if isIdle {
			at = at.Add(2 * time.Hour)
		}
		step.At = at
		head := system
		if o.Cache == Clock {
			head = &Message{Role: "system", Text: "Now: " + at.Format(time.RFC3339) + "\n" + system.Text, Tokens: system.Tokens}
		}
		step.Sent = slices.Concat([]*Message{head}, history)
		isCold := isIdle || o.Cache == Clock
		switch {
		case n == 0, isCold && step.Compacted:
		case isCold:
			s.CacheLostAt = append(s.CacheLostAt, n+1)
		case step.Compacted:
			step.Cached = system.Tokens
		default:
			step.Cached = s.Steps[n-1].Input()
		}
		step.Reply = &Message{Role: "assistant", Text: Answer, Tokens: 25}
		if n < o.Steps-1 {
			step.Reply, step.Result = s.useTool(random, n)
			history = append(history, step.Reply, step.Result)
		}
		s.Steps = append(s.Steps, step)
	}
	return s
}

func (s *Story) useTool(random *rand.Rand, n int) (call, result *Message) {
	tool := []string{"read_file", "grep", "run_tests"}[random.IntN(3)]
	tokens := 40 + random.IntN(360)
	if n == s.Heavy {
		tool = HeavyTool
		tokens = HeavyTokens
	}
	id := fmt.Sprintf("toolu_%04d", n)
	call = &Message{Role: "tool_call", Text: fmt.Sprintf(`{"path":"src/part%d.py"}`, n), Tool: tool, CallID: id, Tokens: 30}
	result = filler(random, "tool_result", tokens)
	result.Tool = tool
	result.CallID = id
	if n == s.Claimed {
		result.Text += " Amounts are rounded " + Claim + "."
	}
	return call, result
}

func filler(random *rand.Rand, role string, tokens int) *Message {
	const charsPerWord = 7
	vocabulary := strings.Fields("order refund invoice parser retry queue ledger tenant schema worker cursor export policy")
	charsPerToken := 3 + 1.5*random.Float64()
	words := make([]string, int(float64(tokens)*charsPerToken/charsPerWord))
	for i := range words {
		words[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return &Message{Role: role, Text: strings.Join(words, " "), Tokens: tokens}
}

// Said lists every message once, in order. Of the system prompt it has the first version.
func (s *Story) Said() []*Message {
	said := slices.Clone(s.Steps[0].Sent)
	for _, step := range s.Steps {
		if step.Compacted {
			said = append(said, step.Sent[1])
		}
		said = append(said, step.Reply)
		if step.Result != nil {
			said = append(said, step.Result)
		}
	}
	return said
}

// CallsThatSent counts the calls that had a message in their prompt.
func (s *Story) CallsThatSent(m *Message) (calls int) {
	for _, step := range s.Steps {
		if slices.Contains(step.Sent, m) {
			calls++
		}
	}
	return calls
}
