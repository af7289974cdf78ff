package count

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/record"
)

// Some programs name the trace on its root alone. The other spans join that root:
//
//	{"trace_id": "t", "span_id": 1, "name": "request"}
//	{"span_id": 2, "parent_id": 1, "input_tokens": 5}
//
// If the root comes last, its children already have a trace named after the file. The root
// then joins them, and ends their request.
//
// Needed by: programs that write their own spans, and pass only the parent's id down.

// namedRoots is what one file has shown of roots that name their trace.
type namedRoots struct {
	latest record.Symbol // the trace of the last one
	// traceOf has such roots and the spans that joined them. It is nil until a span joins
	// one, so that a file in which every span names its trace pays nothing.
	traceOf map[record.ID]record.Symbol
}

// noticeNamedRoot remembers r if it is a root that names its trace. If its children came
// first without that name, it takes the name away, so that r joins their request.
func (p *untracedPosition) noticeNamedRoot(r *record.Record) {
	if r.Parent != 0 || r.Trace == 0 || r.Flags.Has(record.Anonymous) {
		return
	}
	if p.request.missingParents[r.ID] {
		r.Trace = 0
		p.request.endsAfterLine = true
		return
	}
	p.roots.latest = r.Trace
	if p.roots.traceOf != nil {
		p.roots.traceOf[r.ID] = r.Trace
	}
}

// joinNamedRoot gives r, which names no trace, that of its parent or else of the latest
// named root, and reports whether it did. A parent in the open request comes before those.
func (p *untracedPosition) joinNamedRoot(r *record.Record) bool {
	roots := &p.roots
	if roots.latest == 0 || r.Parent == 0 || p.request.has(r.Parent) {
		return false
	}
	if roots.traceOf == nil {
		roots.traceOf = map[record.ID]record.Symbol{}
	}
	r.Trace = cmp.Or(roots.traceOf[r.Parent], roots.latest)
	roots.traceOf[r.ID] = r.Trace
	return true
}
