package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: among spans with no trace id, each root and its descendants are a trace.
//
// A program whose span ids never repeat appends all its requests to one file:
//
//	{"span_id": "c1", "parent_id": "r1", "input_tokens": 5}
//	{"span_id": "r1", "name": "request"}
//	{"span_id": "c2", "parent_id": "r2", "input_tokens": 7}
//	{"span_id": "r2", "name": "request"}
//
// These are the traces "app.log" and "app.log (2)". A span may come before its root. It then
// waits in the first trace, and is moved when the root comes.

// placedSpan says where a span with no trace id is stored. Its children form a list.
type placedSpan struct {
	trace                  record.Symbol // zero if no record of it has come
	parent                 record.ID
	isRoot                 bool
	lastChild, prevSibling record.ID
}

// placedSpans has the spans of each request (request.go), by the request's first trace. The
// roots of a request are listed as the children of id 0.
type placedSpans = map[spanOfTrace]placedSpan

// The ids that mean "no parent", unless a span has them.
var (
	zeroID     = record.KeyOf("0").ID()
	minusOneID = record.KeyOf("-1").ID()
)

// MeansNoParent reports whether a parent's id that no span has is a way to write "none".
func MeansNoParent(id record.ID) bool { return id == 0 || id == zeroID || id == minusOneID }

// addUnderRoot stores a record of the request whose first trace is r.Trace, in the trace of its root.
func (f *FileResolver) addUnderRoot(r *record.Record) {
	r.IDIsChecked = true
	if r.ID != 0 {
		r.Trace = f.place(r)
	}
	f.all.store.Add(r)
}

// place returns the trace of r, and moves there what has been stored of its subtree.
func (f *FileResolver) place(r *record.Record) record.Symbol {
	spans := f.all.placed
	first := r.Trace
	key := spanOfTrace{first, r.ID}
	span := spans[key]
	trace := span.trace
	isLog := r.Flags.Has(record.Attachment)
	switch {
	case r.Parent != 0 && span.parent == 0:
		parentKey := spanOfTrace{first, r.Parent}
		parent := spans[parentKey]
		span.parent = r.Parent
		span.prevSibling = parent.lastChild
		parent.lastChild = r.ID
		spans[parentKey] = parent
		trace = parent.trace
		if trace == 0 && MeansNoParent(r.Parent) && !isLog {
			trace = f.traceOfNewRoot(first, r.ID)
		}
	case span.parent == 0 && !span.isRoot && !isLog:
		span.isRoot = true
		trace = f.traceOfNewRoot(first, r.ID)
	}
	if trace == 0 {
		trace = first
	}
	spans[key] = span
	f.all.moveSubtree(key, trace)
	return trace
}

// traceOfNewRoot gives the first trace of a request to its first root, and a new one to any other.
func (f *FileResolver) traceOfNewRoot(first record.Symbol, id record.ID) record.Symbol {
	spans := f.all.placed
	hasRoot := spans[spanOfTrace{first, 0}].lastChild != 0
	spans[spanOfTrace{first, 0}] = placedSpan{lastChild: id}
	// The children of a span "0" were taken for roots, if they came before it.
	if !hasRoot || MeansNoParent(id) && spans[spanOfTrace{first, id}].lastChild != 0 {
		return first
	}
	return f.all.store.Symbols().Intern(f.all.fileTraces.newName(f.path))
}

// moveSubtree puts a span and its descendants in a trace.
func (all *Resolver) moveSubtree(top spanOfTrace, trace record.Symbol) {
	pending := []record.ID{top.id}
	for len(pending) > 0 {
		key := spanOfTrace{top.trace, pending[len(pending)-1]}
		pending = pending[:len(pending)-1]
		span, known := all.placed[key]
		if !known || span.trace == trace {
			continue
		}
		if span.trace != 0 {
			all.store.Move(span.trace, key.id, trace)
		}
		span.trace = trace
		all.placed[key] = span
		if span.lastChild != 0 {
			pending = append(pending, span.lastChild)
		}
		if key != top && span.prevSibling != 0 {
			pending = append(pending, span.prevSibling)
		}
	}
}
