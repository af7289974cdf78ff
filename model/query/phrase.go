package query

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/internal/recent"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// A phrase is text to search for, folded so that it is found however it was
// copied: in any case, wrapped anywhere, with curly quotes or without Markdown's stars.
type phrase struct {
	folded []byte
	clue   []byte // a few of its bytes, from its rarest letter on
}

const (
	// byRarity leaves out i and k, which letters outside ASCII also fold to.
	byRarity     = "zqxjvbwygpfmhulcdrsnoate9876543210"
	shortestClue = 3
	longestClue  = 8
)

func newPhrase(text string) *phrase {
	folded, _ := fold(nil, text, math.MaxInt, false)
	p := &phrase{folded: bytes.TrimSpace(folded)}
	for _, letter := range []byte(byRarity) {
		if at := bytes.IndexByte(p.folded, letter); at >= 0 && at <= max(len(p.folded)-shortestClue, 0) {
			p.clue = p.folded[at:min(at+longestClue, len(p.folded))]
			break
		}
	}
	return p
}

// mayBeIn rules out most texts without folding them whole: it looks only where the
// clue's first letter stands. No encoder writes a letter or a digit as an escape.
func (p *phrase) mayBeIn(text string) bool {
	if p.clue == nil {
		return true
	}
	for _, letter := range [...]byte{p.clue[0], byte(unicode.ToUpper(rune(p.clue[0])))} {
		for rest := text; ; rest = rest[1:] {
			at := strings.IndexByte(rest, letter)
			if at < 0 {
				break
			}
			if rest = rest[at:]; opensWith(rest, p.clue, false) || opensWith(rest, p.clue, true) {
				return true
			}
		}
	}
	return false
}

// opensWith folds text only for as long as it agrees with want.
func opensWith(text string, want []byte, unescape bool) bool {
	var room [2 * longestClue]byte
	folded := room[:0]
	for text != "" && len(folded) < len(want) && bytes.HasPrefix(want, folded) {
		folded, text = fold(folded, text, len(folded)+2, unescape)
	}
	return bytes.HasPrefix(folded, want)
}

// in reports whether text holds the phrase, as it stands or with its JSON escapes undone.
func (p *phrase) in(text string) bool {
	return len(text) >= len(p.folded) && p.mayBeIn(text) && (p.inFolded(text, false) || strings.Contains(text, `\`) && p.inFolded(text, true))
}

// inFolded folds a little of text at a time, so a value of megabytes needs no more memory.
func (p *phrase) inFolded(text string, unescape bool) bool {
	var room [2 * foldedAtOnce]byte
	for folded := room[:0]; text != ""; {
		if folded, text = fold(folded, text, len(folded)+foldedAtOnce+len(p.folded), unescape); bytes.Contains(folded, p.folded) {
			return true
		}
		folded = append(folded[:0], folded[max(len(folded)-len(p.folded), 0):]...)
	}
	return false
}

const foldedAtOnce = 128

// fold appends text to out in lower case, with one space for each run of white space.
// It stops once out has limit bytes, and returns the rest of text too.
func fold(out []byte, text string, limit int, unescape bool) ([]byte, string) {
	i := 0
	for i < len(text) && len(out) < limit {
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
	return out, text[i:]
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
func wordTerm(word Token) (term, error) {
	p := newPhrase(word.Text)
	if len(p.folded) == 0 {
		return term{}, word.Mistake("there is nothing here to search for")
	}
	return term{word: word.Text, stored: p.judgeNames, detail: p.judgeDetail, ifAbsent: fails}, nil
}

// judgeNames looks once at each set of Labels, and once at each value of the rest.
func (p *phrase) judgeNames() func(model.Span) verdict {
	type described struct {
		labels *record.Labels
		kind   record.Kind
		finish record.Finish
	}
	known := new(recent.Cache[described, bool])
	var judges []func(model.Span) verdict
	for _, name := range []string{"agent", "run", "session", "project", "trace"} {
		judges = append(judges, LabelNamed(name).term(nil, p.in).stored())
	}
	return func(s model.Span) verdict {
		found, ok := known.Slot(described{s.Labels(), s.Kind(), s.Finish()}, nameCode(s)^uint64(s.Finish())<<40)
		if !ok {
			*found = slices.ContainsFunc([]string{
				s.Name(), s.Title(), s.Kind().String(), s.Model(), s.Provider(), s.Tool(), s.Service(), s.ErrorType(),
				s.Finish().String(), s.FinishWord(),
			}, p.in)
		}
		if *found || p.in(s.ID()) ||
			slices.ContainsFunc(judges, func(judge func(model.Span) verdict) bool { return judge(s) == meets }) {
			return meets
		}
		return undecided
	}
}

func (p *phrase) judgeDetail(detail record.Detail) verdict {
	best := p.judgeValues(detail.Attributes)
	for i := 0; best != meets && i < len(detail.Events); i++ {
		best = max(best, verdictOf(p.in(detail.Events[i].Name)), p.judgeValues(detail.Events[i].Attributes))
	}
	return best
}

func (p *phrase) judgeValues(attributes []record.Attribute) verdict {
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
