package report

import (
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/model"
)

// totalsJSON is model.Totals as every command prints it. Embed it to add keys.
type totalsJSON struct {
	Traces           int32   `json:"traces"`
	Spans            int32   `json:"spans"`
	ModelCalls       int32   `json:"model_calls"`
	InputTokens      int64   `json:"input_tokens"`
	OutputTokens     int64   `json:"output_tokens"`
	CacheReadTokens  int64   `json:"cache_read_tokens"`
	CacheWriteTokens int64   `json:"cache_write_tokens"`
	ReasoningTokens  int64   `json:"reasoning_tokens"`
	Cost             float64 `json:"cost"`
	UnpricedCalls    int32   `json:"unpriced_calls"`
	LocalCalls       int32   `json:"local_calls"`
	Errors           int32   `json:"errors"`
	Truncated        int32   `json:"truncated"`
	Filtered         int32   `json:"filtered"`
}

// newTotalsJSON returns the JSON shape of t.
func newTotalsJSON(t model.Totals) totalsJSON {
	return totalsJSON{
		Traces: t.Traces, Spans: t.Spans, ModelCalls: t.Calls,
		InputTokens: t.Input, OutputTokens: t.Output,
		CacheReadTokens: t.CacheRead, CacheWriteTokens: t.CacheWrite, ReasoningTokens: t.Reasoning,
		Cost: t.Cost, UnpricedCalls: t.Unpriced, LocalCalls: t.Local,
		Errors: t.Errors, Truncated: t.Truncated, Filtered: t.Filtered,
	}
}

// writeJSON writes value as an indented document.
func writeJSON(w io.Writer, value any) error { return encodeJSON(w, value, "  ") }

// writeJSONLine writes value on one line, in one Write.
func writeJSONLine(w io.Writer, value any) error { return encodeJSON(w, value, "") }

func encodeJSON(w io.Writer, value any, indent string) error {
	encoder := json.NewEncoder(terminalSafeJSON{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

// terminalSafeJSON escapes what JSON allows in a string but a terminal would obey.
// Each Write must hold whole characters.
type terminalSafeJSON struct{ w io.Writer }

func (t terminalSafeJSON) Write(data []byte) (int, error) {
	var safe []byte
	copied := 0
	for i := 0; i < len(data); i++ {
		if data[i] <= '~' {
			continue
		}
		if r, size := utf8.DecodeRune(data[i:]); unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			safe, copied = fmt.Appendf(append(safe, data[copied:i]...), `\u%04x`, r), i+size
		}
	}
	if copied == 0 {
		safe = data
	} else {
		safe = append(safe, data[copied:]...)
	}
	if _, err := t.w.Write(safe); err != nil {
		return 0, err
	}
	return len(data), nil
}
