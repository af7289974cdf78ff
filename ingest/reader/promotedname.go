package reader

import (
	"strings"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// nameUnder returns the symbol of a span's name. Under a key such as "action" or "event" the
// text may be a command or a log message, so it is marked as a title unless it is a plain identifier.
func (b *Batch) nameUnder(key *Key, text string) record.Symbol {
	if !key.IsPromotedName() {
		return b.Symbol(text)
	}
	return *b.labels.promotedNames.Get(shortened(text))
}

// internPromotedName interns and marks such a name. In a name such as "execute_tool
// lookup", only the subject can be a title. It is marked too, as it may become the span's tool.
func internPromotedName(symbols *record.Symbols, name string) record.Symbol {
	symbol := symbols.Intern(name)
	operation, subject := producer.ReadName(name)
	hasPlainSubject := operation != "" && field.IsWord(subject) && !field.LooksLikeSecret(subject)
	if field.IsIdentifier(name) || hasPlainSubject {
		return symbol
	}
	start := 0
	if operation != "" && strings.HasSuffix(name, subject) {
		start = len(name) - len(subject)
	}
	symbols.MarkTitle(symbol, start)
	symbols.MarkTitle(symbols.Intern(subject), 0)
	return symbol
}
