package codex

import (
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// event is what a draft says has happened.
type event uint8

const (
	sessionBegan event = iota
	turnBegan
	prompted
	modelChosen
	tierChosen
	replied       // the model wrote an item
	replyCutShort // it was cut off or filtered
	toolCalled
	toolEnded
	commandRan
	compacted
	tokensCounted  // a token_count event, which may repeat the one before
	onlyLimitsRead // a token_count event with no counts
	usageRecorded  // a token_usage_record, which newer versions write once for each call
	turnEnded
)

// lineFacts is the payload of every draft.
type lineFacts struct {
	event   event
	at      int64        // when the line was written
	ordinal int64        // its number in the session, or 0
	began   int64        // when a turn or session really began, which a copy of its line keeps
	total   runningTotal // of a token_count
	origin  *origin      // of a session

	hasLimits bool // a token_count gives the account's rate limits
}

// origin is what a session's header says of the sessions before it.
type origin struct {
	parent           record.Symbol // the session that spawned it as a sub-agent
	agentPath        record.Symbol // its name there
	forked           bool          // it opens with a copy of another's history
	historyElsewhere bool          // its history is in another file
	firstOwnOrdinal  int64         // of its first line that is no copy, or 0
}

// line is the "payload" member of a line, with what is known of the line so far.
type line struct {
	*fastjson.Value
	batch *reader.Batch
	lineFacts
}

func (l *line) text(path ...string) string { return jsontree.String(l.Value, path...) }

// begin starts a draft. Its payload is a copy of what is known of the line now.
func (l *line) begin(e event) *reader.Builder {
	l.event = e
	s := l.batch.Span()
	s.Payload = new(l.lineFacts)
	return s
}

// timedID makes an id for a span that has none, from its name and the line's time.
func (l *line) timedID(name string) record.ID {
	return record.KeyOf(name, strconv.FormatInt(l.at, 10)).ID()
}
