package ingest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/format/flat"
	"github.com/tracewalk/tracewalk/ingest/format/otlp"
	"github.com/tracewalk/tracewalk/ingest/format/tokencsv"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

func FuzzJSONText(f *testing.F) {
	fuzzBytes(f, func(s sample) bool { return !isProtobuf(s) && !isCSV(s) })
}
func FuzzProtobuf(f *testing.F) { fuzzBytes(f, isProtobuf) }
func FuzzCSV(f *testing.F)      { fuzzBytes(f, isCSV) }
func FuzzPairs(f *testing.F)    { fuzzBytes(f, func(s sample) bool { return s.name == "flat-pairs" }) }

func isProtobuf(s sample) bool { return strings.HasSuffix(s.name, ".pb") }
func isCSV(s sample) bool      { return strings.Contains(s.name, "csv") }

func fuzzBytes(f *testing.F, wanted func(sample) bool) {
	for _, s := range allSamples(f) {
		if wanted(s) {
			f.Add(s.data[:min(len(s.data), 4<<10)])
		}
	}
	f.Fuzz(exercise)
}

// FuzzJSONValues keeps the samples valid JSON, so that it gets past the parser and
// into the formats.
func FuzzJSONValues(f *testing.F) {
	texts := slices.DeleteFunc(allSamples(f), func(s sample) bool { return isProtobuf(s) || isCSV(s) || len(s.data) > 10<<10 })
	for i := range 4 * len(texts) {
		f.Add(uint8(i), uint64(i))
	}
	f.Fuzz(func(t *testing.T, which uint8, seed uint64) {
		random, text := seeded(seed), texts[int(which)%len(texts)].data
		for range 1 + random.IntN(12) {
			text = mutated(random, text)
		}
		defer func() {
			if t.Failed() {
				t.Logf("input:\n%s", text)
			}
		}()
		exercise(t, text)
		file := sample{"mangled", text}
		expectSame(t, "in other blocks", describe(t, random, file), describe(t, nil, file))
	})
}

var (
	memberKey = regexp.MustCompile(`"[^"\s]*": ?`)
	extremes  = strings.Fields(`null true false 0 -1 1 0.5 1e308 -1e308 999999999 1000000000 4294967295 9223372036854775807
		-9223372036854775808 18446744073709551615 "" "x" "0" "-1" "{" "[]" "{}" "\u0000" "\ud800" "\u001b[2J" "0000000000000000"
		"0001-01-01T00:00:00Z" "1970-01-01T00:00:00Z" "2260-12-31T23:59:59Z" [] {} [null] [[]] [{}] [""] [1,2] {"":null} {"a":{"b":[]}}`)
)

// mutated swaps a value for an extreme or for another of the text, or repeats or drops a line.
func mutated(random *rand.Rand, text []byte) []byte {
	keys := memberKey.FindAllIndex(text, -1)
	if lines := slices.Collect(bytes.Lines(text)); len(lines) > 1 && random.IntN(5) == 0 {
		lines[random.IntN(len(lines))] = lines[random.IntN(len(lines))]
		return bytes.Join(lines, nil)
	} else if len(keys) == 0 {
		return text
	}
	valueOf := func(key []int) (value json.RawMessage) {
		_ = json.NewDecoder(bytes.NewReader(text[key[1]:])).Decode(&value) // none is a value too
		return value
	}
	key, other := keys[random.IntN(len(keys))], keys[random.IntN(len(keys))]
	value := valueOf(other)
	if random.IntN(3) > 0 {
		value = []byte(extremes[random.IntN(len(extremes))])
	}
	return slices.Concat(text[:key[1]], value, text[key[1]+len(valueOf(key)):])
}

// exercise does with an input what the commands do.
func exercise(t *testing.T, data []byte) {
	expectSameDrafts(t, data)
	if otlp.Check(otlp.ProtoTraces, data) == nil {
		decoded, _ := reader.NewBatch(record.NewSymbols(), false).Decode(otlp.ProtoTraces, data, reader.Decoded{})
		if faults := fmt.Sprint(decoded.Faults); strings.Contains(faults, "runs past") || strings.Contains(faults, "cut off") {
			t.Fatalf("passed as a whole request, yet: %s", faults)
		}
	}
	update := ingesttest.Text(t, string(data))
	selection := query.All(update.Snapshot)
	for _, trace := range selection.Traces() {
		for span := range trace.Spans() {
			if _, err := span.Detail(); err != nil {
				t.Fatal(err)
			}
			if u := span.Usage(); u.Tokens() > 4*record.MaxTokens || !(span.Cost() >= 0) || math.IsInf(span.Cost(), 0) || span.Duration() < 0 {
				t.Fatalf("%s has %+v, costs %v and took %v", span.Name(), u, span.Cost(), span.Duration())
			}
		}
	}
	all, err := analysis.NewSet(t.Context(), selection.Traces())
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(err)
	check(report.Why(t.Context(), report.Output{Writer: io.Discard}, report.Inquiry{Set: all}))
	check(report.Tree(t.Context(), report.Output{Writer: io.Discard, Privacy: privacy.Policy{Content: true}}, selection, all))

	var asJSON, copied bytes.Buffer
	check(report.Tree(t.Context(), report.Output{Writer: &asJSON, Form: report.JSON}, selection, all))
	safe := redact.Copy{Selection: selection}
	if slices.Equal(update.Formats, []string{flat.Format.Name}) {
		safe.Lines = &redact.Lines{Replay: update.Replay}
	}
	check(safe.Write(&copied))
	for _, text := range append(slices.Collect(bytes.Lines(copied.Bytes())), asJSON.Bytes()) {
		if !json.Valid(text) {
			t.Fatalf("wrote what is not JSON: %s", text)
		}
	}
}

// expectSameDrafts checks what fetching details relies on.
func expectSameDrafts(t *testing.T, block []byte) {
	for _, sniff := range []reader.Sniffer{otlp.Sniff, tokencsv.Sniff, ingest.Text.Sniff} {
		syntax := sniff(block, reader.Ended)
		if syntax == nil {
			continue
		}
		for _, flow := range []reader.Flow{reader.More, reader.Paused} {
			if cut := syntax.Cut(block, 0, flow); cut < 0 || cut > len(block) {
				t.Fatalf("cut %d bytes at %d", len(block), cut)
			}
		}
		symbols := record.NewSymbols()
		plain, _ := reader.NewBatch(symbols, false).Decode(syntax, block, reader.Decoded{})
		detailed, _ := reader.NewBatch(symbols, true).Decode(syntax, block, reader.Decoded{})
		same := func(a, b reader.Draft) bool { return a.Record == b.Record && a.Format == b.Format }
		if !slices.EqualFunc(plain.Drafts, detailed.Drafts, same) || len(detailed.Details) != len(plain.Drafts) {
			t.Fatalf("without details:\n%+v\nwith %d:\n%+v", plain.Drafts, len(detailed.Details), detailed.Drafts)
		}
		expectInputsForeseen(t, plain, detailed.Details)
		expectOnlyUnwantedLeftOut(t, syntax, block, detailed.Details)
		return
	}
}

func TestNegativeIndexesInAStream(t *testing.T) {
	const chunk = `{"id":"c","object":"chat.completion.chunk","model":"m","choices":[{"index":%d,"delta":{%s}}]}` + "\n"
	exercise(t, fmt.Appendf(nil, chunk+chunk, 0, `"content":"Hi"`, -1, `"tool_calls":[{"index":-1,"function":{"name":"weather"}}]`))
}
