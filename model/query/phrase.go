package query

import (
	"bytes"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/model"
)

// A phrase is text to search for, folded so that it is found however it was
// copied: in any case, wrapped anywhere, with curly quotes or without Markdown's stars.
type phrase []byte

func newPhrase(text string) phrase { return bytes.TrimSpace(fold(nil, text, false)) }

var foldBuffers = sync.Pool{New: func() any { return new([]byte) }}

// in reports whether text holds the phrase, as it stands or with its JSON escapes undone.
func (p phrase) in(text string) bool {
	if len(text) < len(p) {
		return false
	}
	buffer := foldBuffers.Get().(*[]byte) //nolint:errcheck // the pool holds nothing else
	defer foldBuffers.Put(buffer)
	if *buffer = fold((*buffer)[:0], text, false); bytes.Contains(*buffer, p) {
		return true
	}
	if !strings.Contains(text, `\`) {
		return false
	}
	*buffer = fold((*buffer)[:0], text, true)
	return bytes.Contains(*buffer, p)
}

// fold appends text to out in lower case, with one space for each run of white space.
func fold(out []byte, text string, unescape bool) []byte {
	for i := 0; i < len(text); {
		r, size := rune(text[i]), 1
		switch {
		case r >= '_' && r < utf8.RuneSelf && r != '`', r > '*' && r < 'A':
			out, i = append(out, byte(r)), i+1
			continue
		case r == '\\' && unescape:
			r, size = escaped(text[i:])
		case r >= utf8.RuneSelf:
			r, size = utf8.DecodeRuneInString(text[i:])
		}
		out, i = foldRune(out, r), i+size
	}
	return out
}

func foldRune(out []byte, r rune) []byte {
	switch r {
	case '\\', '*', '`':
		return out
	case '‘', '’':
		r = '\''
	case '“', '”':
		r = '"'
	case '–', '—', '‑':
		r = '-'
	case '…':
		return append(out, "..."...)
	}
	if !unicode.IsSpace(r) {
		return utf8.AppendRune(out, unicode.ToLower(r))
	}
	if len(out) > 0 && out[len(out)-1] == ' ' {
		return out
	}
	return append(out, ' ')
}

// escaped reads the JSON escape that text starts with. JSON inside JSON has more
// than one backslash before it.
func escaped(text string) (r rune, size int) {
	rest := strings.TrimLeft(text, `\`)
	size = len(text) - len(rest)
	if rest != "" && strings.IndexByte("nrt", rest[0]) >= 0 {
		return ' ', size + 1
	}
	r, ok := codeUnit(rest)
	if !ok {
		return '\\', size
	}
	size += codeUnitSize
	rest = strings.TrimLeft(text[size:], `\`)
	if low, ok := codeUnit(rest); ok && utf16.IsSurrogate(r) {
		return utf16.DecodeRune(r, low), len(text) - len(rest) + codeUnitSize
	}
	return r, size
}

const codeUnitSize = len("u00e9")

func codeUnit(text string) (rune, bool) {
	if len(text) < codeUnitSize || text[0] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[1:codeUnitSize], 16, 16)
	return rune(unit), err == nil
}

// wordTerm searches names and ids, and for spans that those do not settle, every value.
func wordTerm(word token) (term, error) {
	p := newPhrase(word.text)
	if len(p) == 0 {
		return term{}, word.mistake("there is nothing here to search for")
	}
	return term{stored: p.judgeNames, detail: p.judgeDetail, ifAbsent: fails}, nil
}

func (p phrase) judgeNames() func(model.Span) verdict {
	var judges []func(model.Span) verdict
	for _, l := range labels() {
		if !l.masked && !l.timely {
			judges = append(judges, l.term(nil, p.in).stored())
		}
	}
	return func(span model.Span) verdict {
		for _, judge := range judges {
			if judge(span) == meets {
				return meets
			}
		}
		return undecided
	}
}

func (p phrase) judgeDetail(detail model.Detail) verdict {
	best := p.judgeValues(detail.Attributes)
	for i := 0; best != meets && i < len(detail.Events); i++ {
		best = max(best, verdictOf(p.in(detail.Events[i].Name)), p.judgeValues(detail.Events[i].Attributes))
	}
	return best
}

func (p phrase) judgeValues(attributes []model.Attribute) verdict {
	best := fails
	for _, a := range attributes {
		if !p.in(a.Value) {
			continue
		}
		if !isHidden(a) {
			return meets
		}
		best = meetsHidden
	}
	return best
}
