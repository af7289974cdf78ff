package contexts_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation/conversationtest"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestAStoryGivesItsPlantedCauses(t *testing.T) {
	for dialect, write := range conversationtest.Dialects {
		for _, cache := range []conversationtest.Cache{conversationtest.Warm, conversationtest.Clock, conversationtest.Idle} {
			for _, compact := range []bool{false, true} {
				options := conversationtest.Options{Steps: 30, Seed: uint64(cache), Cache: cache, Compact: compact}
				t.Run(fmt.Sprintf("%s %+v", dialect, options), func(t *testing.T) {
					story := conversationtest.New(options)
					wantCause := contexts.Expired
					if cache == conversationtest.Clock {
						hasPrompts := dialect == "genai" || dialect == "openinference"
						wantCause = map[bool]contexts.Cause{true: contexts.PrefixChanged, false: contexts.Unknown}[hasPrompts]
					}
					checkStory(t, story, ingesttest.Text(t, write(story)).Snapshot, wantCause)
				})
			}
		}
	}
}

func checkStory(t *testing.T, story *conversationtest.Story, snapshot *model.Snapshot, wantCause contexts.Cause) {
	bill := read(t, snapshot.ByTime())
	if len(bill.Contexts) != 1 {
		t.Fatalf("%d contexts", len(bill.Contexts))
	}
	heavy := bill.Contexts[0].Sources[0]
	calls := story.CallsThatSent(story.Steps[story.Heavy].Result)
	if heavy.Name != conversationtest.HeavyTool || heavy.Tokens != conversationtest.HeavyTokens || heavy.Calls != calls {
		t.Errorf("first is %s, of %d tokens in %d calls, not %d", heavy.Name, heavy.Tokens, heavy.Calls, calls)
	}
	var lostAt []int
	for _, loss := range bill.Contexts[0].Losses {
		lostAt = append(lostAt, loss.Call)
		if loss.Cause != wantCause {
			t.Errorf("the cause at call %d is %s", loss.Call, loss.Cause)
		}
	}
	if !slices.Equal(lostAt, story.CacheLostAt) {
		t.Errorf("the cache is lost at %v, not %v", lostAt, story.CacheLostAt)
	}
}

func TestSourcesAddUpWhateverTheCounts(t *testing.T) {
	for seed := range uint64(300) {
		s := randomScript(rand.New(rand.NewPCG(seed, 0)))
		traces := s.traces()
		read(t, traces)
		read(t, traces[len(traces)-1:])
		if t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

// randomScript mixes counts and messages that need not agree with each other.
func randomScript(random *rand.Rand) *script {
	kind := []record.Kind{record.KindTurn, record.KindWorkflow}[random.IntN(2)]
	s := newScript().begin(kind, "session")
	hasText := random.IntN(2) == 0
	history := list(system, question)
	input := 2000
	for i := range 60 {
		tool := fmt.Sprint("tool", i)
		switch random.IntN(14) {
		case 0:
			s.wait(time.Duration(random.IntN(10))*time.Minute).begin(kind, "session")
		case 1:
			s.compaction()
		case 2:
			input = 1 + random.IntN(input)
			history = slices.Delete(slices.Clone(history), 1, 1+random.IntN(len(history)))
		case 3:
			s.inside(modeltest.Span{Kind: record.KindTool, Tool: "task"}, func() { s.counts(random.Uint32N(9000), 10) })
		case 4, 5, 6, 7:
			s.tool(fmt.Sprint("tool", random.IntN(3)), "{}", words("x", 1+random.IntN(3)))
		default:
			input = max(input+random.IntN(3000)-300, 1)
			c := call{
				in: uint32(input), out: random.Uint32N(500), reasoning: random.Uint32N(300), model: []string{gpt, gpt, sonnet, "unheard-of"}[random.IntN(4)],
				cached: random.IntN(input+100) - 1, written: random.Uint32N(2000), hour: random.Uint32N(500),
			}
			if hasText && random.IntN(8) > 0 {
				c.prompt = history
				c.reply = list(asks(tool))
				c.tools = []string{"a", "b"}[:random.IntN(3)]
			}
			s.call(c)
			history = append(slices.Clip(history), asks(tool), gives(tool, 1+random.IntN(900)))
		}
	}
	return s
}
