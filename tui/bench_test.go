package tui

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

const million = 1_000_000

// Each shape gives the trace and the parent of the ith span.
var shapes = []struct {
	name  string
	place func(i int) (trace, parent int)
}{
	{"one-trace", func(i int) (int, int) { return 0, (i+7)/8 - 1 }},
	{"40000-traces", func(i int) (int, int) { return i / 25, i/25*25 - max(1-i%25, 0)*(i+1) }},
	{"million-children", func(i int) (int, int) { return 0, min(i, 1) - 1 }},
	{"chain-300000-deep", func(i int) (int, int) { return 0, min(i, 300_000) - 1 }},
}

func shapedStore(place func(int) (int, int)) *modeltest.Store {
	options := defaults
	options.Live = true // as the explorer's store is
	store := modeltest.NewStore(options)
	for i := range million {
		trace, parent := place(i)
		s := span{Trace: strconv.Itoa(trace), ID: strconv.Itoa(i + 1), Name: "step", Start: time.Duration(i+1) * time.Millisecond}
		s.End = s.Start + time.Millisecond
		if parent >= 0 {
			s.Parent = strconv.Itoa(parent + 1)
		}
		if i > million/2 && i%2 == 0 {
			s.Model, s.In, s.Out, s.Finish = "m", uint32(100+i%977), 20, record.FinishStop
		}
		if i%100_000 == 99_999 {
			s.Error = "timeout"
		}
		store.Upsert(store.Record(s))
	}
	return store
}

// BenchmarkKeys times each message on the UI thread, update plus view, at a million
// spans. The slowest must stay under 16 ms; it is the best of that message's runs, so
// that a busy machine does not count. Background work runs between messages, untimed.
func BenchmarkKeys(b *testing.B) {
	const walk = "g j j pgdown G k pgup r backspace e e b p $ $ space space z esc h l - j G e - E $ - space G + s s s s " +
		"/ is:error enter n N esc c c tab j tab y . j b $ . 6 j space G + G pgup e tab - c c 2"
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			store := shapedStore(shape.place)
			late := func(n int) span {
				return span{Trace: "0", ID: "later" + strconv.Itoa(n), Parent: "1", Name: "late", Start: 1, End: 2}
			}
			timeKeys(b, store, "1 g j pgdown G e E $ s - + enter "+walk, late)
		})
	}
}

// BenchmarkReadKeys is BenchmarkKeys for the Read view, in a long session and on a huge message.
func BenchmarkReadKeys(b *testing.B) {
	const walk = "5 k k pgup g j j pgdown G + g pgdown pgdown G k k - space space e E $ $ [ ] backspace " +
		"/ cart enter n n N esc G o down enter n n N esc G y enter 5 f"
	const paragraph = "The **total** of `cart/total.go` is rounded after 14 days, and then again for order A-17. "
	step := func(n int, answer string) []span {
		trace := strconv.Itoa(n / 25)
		at := time.Duration(n+1) * time.Second
		call := span{Trace: trace, ID: "c" + strconv.Itoa(n), Session: "s", Model: "m", In: 900, Out: 20, Start: at, End: at + 1}
		call.Attributes = []string{"prompt", "Question " + call.ID, "completion", answer}
		tool := span{Trace: trace, ID: "t" + strconv.Itoa(n), Session: "s", Kind: record.KindTool, Tool: "grep", Start: at - 2, End: at - 1}
		tool.Attributes = []string{"input", tool.ID, "output", strings.Repeat(paragraph+"\n", 20)}
		if n%100 == 0 {
			tool.Error = "timeout"
		}
		return []span{tool, call}
	}
	for _, c := range []struct {
		name   string
		steps  int // of four messages each
		answer string
	}{
		{"10000-messages", 2500, strings.Repeat(paragraph, 5)},
		{"10MB-message", 1, strings.Repeat(paragraph, 10<<20/len(paragraph))},
	} {
		b.Run(c.name, func(b *testing.B) {
			store := modeltest.NewStore(defaults)
			for n := range c.steps {
				for _, s := range step(n, c.answer) {
					store.Upsert(store.Record(s))
				}
			}
			timeKeys(b, store, walk, func(n int) span { return step(c.steps+n, "")[0] })
		})
	}
}

// timeKeys reports the times of some keys, and of an update that brings the nth late span after them.
func timeKeys(b *testing.B, store *modeltest.Store, names string, late func(n int) span) {
	h := NewHeadless(Options{}, 200, 50, modeltest.Epoch)
	status := view.Status{Snapshot: store.Snapshot(), Loaded: true}
	h.Send(Update{Status: status})
	presses := keys.Parse(names)
	best := make([]time.Duration, len(presses)+1)
	var total time.Duration
	for round := 0; b.Loop(); round++ {
		for i := range best {
			var msg tea.Msg
			if i < len(presses) {
				msg = presses[i]
			} else {
				status.Snapshot = store.Add(late(round))
				msg = Update{Status: status}
			}
			took := longestFrame(h.app, msg)
			total += took
			if best[i] == 0 || took < best[i] {
				best[i] = took
			}
		}
	}
	slowest := slices.Index(best, slices.Max(best))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(best[slowest].Seconds()*1000, "slowest-ms")
	b.ReportMetric(total.Seconds()*1000/float64(b.N*len(best)), "mean-ms")
	if slowest < len(presses) {
		b.Logf("slowest: key %d, %s", slowest, presses[slowest])
	}
}

// longestFrame is the longest that the UI thread takes over msg or any result that follows from it.
func longestFrame(a *app, msg tea.Msg) (longest time.Duration) {
	for messages := []tea.Msg{msg}; len(messages) > 0; messages = messages[1:] {
		began := time.Now()
		a.handle(messages[0])
		_ = a.View()
		longest = max(longest, time.Since(began))
		for _, job := range a.env.TakeJobs() {
			messages = append(messages, job())
		}
		a.commands = nil
	}
	return longest
}
