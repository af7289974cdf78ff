package count

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/record"
)

// Span ids that come with no trace or run id may be unique only within one request. So a
// file of such spans is divided into requests, and a new one begins at a line that
// contradicts the earlier line with its id:
//
//	{"span_id": 1, "name": "request"}
//	{"span_id": 2, "parent_id": 1, "input_tokens": 5}
//	{"span_id": 1, "name": "request"}
//	{"span_id": 2, "parent_id": 1, "input_tokens": 7}
//
// The third line looks like a copy until the fourth comes. Then both go into a second
// request. Each request is a trace named after the file (requestcopy.go), or several if it
// has several roots (ownroot.go).
//
// Needed by: programs that write their own spans with a counter for the id, and append
// every request to one file.

// untracedPosition is how far one file has come in its spans that name no trace.
type untracedPosition struct {
	request openRequest
	history record.Key // see requestcopy.go; zero before the first such span
	roots   namedRoots // see requestroot.go
}

// openRequest is the request that a file is in the middle of.
type openRequest struct {
	trace record.Symbol
	spans map[record.ID]lineDigest // the latest line of each
	// repeats are the last lines, if they were the same as earlier ones. They are copies,
	// unless the next line shows that a new request began with them.
	repeats []record.Record

	missingParents map[record.ID]bool // parents that have yet to come
	endsAfterLine  bool               // the line at hand is its root, which came last

	copied []record.Record // its last lines, while another file has had them too
}

// maxRepeatedLines bounds the repeats that are kept when one more comes.
const maxRepeatedLines = 1024

// lineDigest is enough of a line to tell whether another with its id is the same span. Its
// values are shortened, because there is one for each span. Zero is unknown.
type lineDigest struct{ content, start, end, input uint32 }

func newLineDigest(r *record.Record, content record.Key) lineDigest {
	return lineDigest{content: uint32(content), start: timeDigest(r.Start), end: timeDigest(r.End), input: r.Usage.Input}
}

func timeDigest(at int64) uint32 {
	if at == 0 {
		return 0
	}
	return uint32(record.Key(0).With(uint64(at)))
}

// contradicts reports whether two lines cannot be parts or updates of one span.
func (d lineDigest) contradicts(next lineDigest) bool {
	if d.start != 0 && next.start != 0 {
		return d.start != next.start
	}
	return knownToDiffer(d.end, next.end) || knownToDiffer(d.input, next.input)
}

// addToRequest stores a record that names no trace in the trace of its request.
func (f *FileResolver) addToRequest(r *record.Record) {
	content := lineContent(r)
	if f.untraced.history == 0 {
		f.resumeRotatedFile(content)
	}
	request := &f.untraced.request
	if !r.Flags.Has(record.Attachment) {
		line := newLineDigest(r, content)
		earlier := request.spans[r.ID]
		if earlier.content == line.content {
			f.addRepeatedLine(r)
			return
		}
		if earlier.contradicts(line) {
			f.beginRequestWithRepeats()
		}
		request.remember(r, line)
	}
	f.addToTraceOfRequest(r, content)
	if request.endsAfterLine {
		f.untraced.endRequest()
	}
}

func (f *FileResolver) addRepeatedLine(r *record.Record) {
	request := &f.untraced.request
	followsRepeat := len(request.repeats) > 0
	surplus := max(len(request.repeats)-maxRepeatedLines, 0)
	request.repeats = append(request.repeats[surplus:], *r)
	r.Trace = request.trace
	if followsRepeat {
		doubtRepeatedRequest(r, f.all.store.Symbols())
	}
	f.addUnderRoot(r)
}

// beginRequestWithRepeats begins a new request with the lines that seemed to be copies.
func (f *FileResolver) beginRequestWithRepeats() {
	repeats := f.untraced.request.repeats
	f.untraced.endRequest()
	for i := range repeats {
		repeats[i].Call = 0 // or it would count once with the same line of the request before
		f.addToRequest(&repeats[i])
	}
}

func (p *untracedPosition) endRequest() {
	p.request = openRequest{}
	p.history = p.history.With(0)
}

// remember takes in a line that is no repeat.
func (q *openRequest) remember(r *record.Record, line lineDigest) {
	if q.spans == nil {
		q.spans = map[record.ID]lineDigest{}
		q.missingParents = map[record.ID]bool{}
	}
	// A start that was logged apart from the end still tells this span from the next.
	if earlier := q.spans[r.ID]; earlier.end == 0 {
		line.start = cmp.Or(line.start, earlier.start)
	}
	q.spans[r.ID] = line
	q.repeats = nil
	delete(q.missingParents, r.ID)
	if r.Parent != 0 && !q.has(r.Parent) {
		q.missingParents[r.Parent] = true
	}
}

func (q *openRequest) has(id record.ID) bool {
	_, found := q.spans[id]
	return found
}

var repeatedRequest = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage | record.OnCount,
	Text:    "{call is|calls are} in a request that is repeated with the same ids and counts, and counted once; give the lines a time",
}

// doubtRepeatedRequest is for a line that repeats an earlier one of its file, as did the line
// before it. With no time, it may as well be a call of another request.
func doubtRepeatedRequest(r *record.Record, symbols *record.Symbols) {
	if r.Usage.Input != 0 && OnClock(r.Start, r.End, r.Flags).Time() == 0 {
		r.AddDoubt(symbols, repeatedRequest)
	}
}
