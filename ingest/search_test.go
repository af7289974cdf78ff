package ingest_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

func spansOf(snapshot *model.Snapshot) (spans []model.Span) {
	for trace := range snapshot.Traces() {
		for position := range trace.Len() {
			spans = append(spans, trace.Span(position))
		}
	}
	return spans
}

func valuesOf(t *testing.T, span model.Span) []record.Attribute {
	detail, err := span.Detail()
	if err != nil {
		t.Fatal(err)
	}
	values := detail.Attributes
	for _, event := range detail.Events {
		values = append(values, record.Attribute{Key: "status.message", Value: event.Name})
		values = append(values, event.Attributes...)
	}
	return values
}

// searchedInput is an input with every value of each of its spans, read whole.
type searchedInput struct {
	text     string
	snapshot *model.Snapshot
	values   [][]record.Attribute
}

func readWhole(t *testing.T, text string) searchedInput {
	input := searchedInput{text: text, snapshot: ingesttest.Text(t, text).Snapshot}
	for _, span := range spansOf(input.snapshot) {
		input.values = append(input.values, valuesOf(t, span))
	}
	return input
}

// randomPhrase returns a few words of a value or of a key.
func (input searchedInput) randomPhrase(random *rand.Rand) string {
	all := slices.Concat(input.values...)
	if len(all) == 0 {
		return "absent"
	}
	a := all[random.IntN(len(all))]
	words := strings.Fields(pickOne(random, a.Value, a.Value, strings.ToUpper(a.Value), a.Key) + " end")
	start := random.IntN(len(words))
	return strings.Join(words[start:min(start+1+random.IntN(3), len(words))], " ")
}

// expectSameHits compares a search during the load, and one after it, with a look at every
// value. It returns the number of hits.
func (input searchedInput) expectSameHits(t *testing.T, texts ...string) (found int) {
	t.Helper()
	search := record.NewSearch(phrase.NewSet(texts...)...)
	searching := ingesttest.Searching(t, search, input.text).Snapshot
	if got, want := ingesttest.Outline(searching), ingesttest.Outline(input.snapshot); got != want {
		t.Fatalf("a search for %q loads\n%s\nand not\n%s", texts, got, want)
	}
	for when, snapshot := range map[string]*model.Snapshot{"during": searching, "after": input.snapshot} {
		spans := spansOf(snapshot)
		hits := make([]record.Hit, len(spans)*len(search.Phrases))
		spanAt := func(i int) model.Span { return spans[i] }
		keep := func(i int, ofSpan []record.Hit) { copy(hits[i*len(search.Phrases):], ofSpan) }
		if err := snapshot.SearchDetails(t.Context(), len(spans), spanAt, search, keep); err != nil {
			t.Fatal(err)
		}
		for i, got := range hits {
			values, sought := input.values[i/len(search.Phrases)], search.Phrases[i%len(search.Phrases)]
			has := func(a record.Attribute) bool { return sought.In(a.Value) }
			shows := func(a record.Attribute) bool { return has(a) && !a.IsHidden() }
			isHit := slices.ContainsFunc(values, has)
			if isHit != (got != record.NoHit) || slices.ContainsFunc(values, shows) != (got == record.ShownHit) {
				t.Fatalf("%s the load, phrase %d of %q has hit %d in %.2000v", when, i%len(search.Phrases), texts, got, fmt.Sprint(values))
			}
			if isHit {
				found++
			}
		}
	}
	return found
}

func pickOne[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// prose writes text that is hard to search, in the ways that encoders write it.
type prose struct{ *rand.Rand }

func (p prose) text() string {
	var b strings.Builder
	for range pickOne(p.Rand, 1, 1, 3, 8, 120) {
		b.WriteString(pickOne(p.Rand, "refund", "Policy", "MARCH", "new", "table", "14", "zeb**ra", "café", "CAFÉ", "注文", "Привет",
			"😀", "\u212aelvin", "it’s", "a<b", `"quoted"`, `C:\new\table`, `x\n");`, `caf\u00e9`, `C:\naïve`, "me@example.com"))
		b.WriteString(pickOne(p.Rand, " ", " ", " ", "", "\n", "\t", "\f", "\u00a0", strings.Repeat("\n ", p.IntN(8)*p.IntN(8)*p.IntN(8))))
	}
	return b.String()
}

func (p prose) quote(text string) string {
	quoted, _ := json.Marshal(text)
	if p.IntN(2) == 0 {
		return string(quoted)
	}
	var ascii strings.Builder
	format := pickOne(p.Rand, `\u%04x`, `\u%04X`)
	for _, unit := range utf16.Encode([]rune(string(quoted))) {
		if unit < 128 {
			ascii.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&ascii, format, unit)
		}
	}
	return ascii.String()
}

// value returns a JSON string, which may have JSON inside it.
func (p prose) value() string {
	if p.IntN(3) == 0 {
		return p.quote(`[{"role":"user","content":` + p.quote(p.text()) + `}]`)
	}
	return p.quote(p.text())
}

func (p prose) key() string {
	return pickOne(p.Rand, "gen_ai.input.messages", "output.value", "error.message", "user.id", "refund.policy", "march")
}

// request has one span. Some come twice, so that a later value replaces an earlier one.
func (p prose) request() string {
	attribute := func(key string) string { return fmt.Sprintf(`{"key":%q,"value":{"stringValue":%s}}`, key, p.value()) }
	var attributes []string
	for _, key := range slices.Compact(slices.Sorted(slices.Values([]string{p.key(), p.key(), p.key()}))) {
		attributes = append(attributes, attribute(key))
	}
	return fmt.Sprintf(`{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"%032x","spanId":"%016x","name":"step","attributes":[%s],`+
		`"events":[{"name":%s,"attributes":[%s]}]}]}]}]}`+"\n",
		1, 1+p.IntN(20), strings.Join(attributes, ","), pickOne(p.Rand, `"note"`, `"refund"`), attribute(p.key()))
}

func (p prose) packedRequest() string {
	packed := zstd.EncodeTo(nil, []byte(p.request()))
	return string(binary.BigEndian.AppendUint32(nil, uint32(len(packed)))) + string(packed)
}

func (p prose) logLine() string {
	return fmt.Sprintf(`{"trace_id":"t","span_id":"s%d","name":"step",%q:%s}`+"\n", p.IntN(12), p.key(), p.value())
}

// stream has a reply in pieces of three characters.
func (p prose) stream() (text string) {
	id := p.Uint64()
	for piece := range slices.Chunk([]rune(strings.Join(strings.Fields(p.text()), " ")), 3) {
		text += fmt.Sprintf(`{"id":"chatcmpl-%d","object":"chat.completion.chunk","choices":[{"delta":{"content":%s},"finish_reason":%s}]}`+"\n",
			id, p.quote(string(piece)), pickOne(p.Rand, "null", "null", "null", "null", `"stop"`))
	}
	return text
}

func TestASearchFindsWhatALookAtEveryValueFinds(t *testing.T) {
	for name, newRecord := range map[string]func(prose) string{
		"OTLP": prose.request, "zstd frames": prose.packedRequest, "log": prose.logLine, "stream": prose.stream,
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 0))
			found := 0
			for range 20 {
				var text strings.Builder
				for range pickOne(random, 1, 3, 12) {
					text.WriteString(newRecord(prose{random}))
				}
				input := readWhole(t, text.String())
				for range 8 {
					found += input.expectSameHits(t, input.randomPhrase(random))
				}
				found += input.expectSameHits(t, input.randomPhrase(random), input.randomPhrase(random))
			}
			if found < 100 {
				t.Errorf("there were only %d hits", found)
			}
		})
	}
}

func TestASearchFindsTheWordsOfEveryFormat(t *testing.T) {
	for _, sample := range allSamples(t) {
		t.Run(sample.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(2, 0))
			input := readWhole(t, string(sample.data))
			for range 8 {
				input.expectSameHits(t, input.randomPhrase(random))
			}
		})
	}
}
