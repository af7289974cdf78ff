package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: the client and the server of a Zipkin request are two spans, though they share an id.
//
// Brave and other Zipkin tracers give both sides of a request one span id, and mark the
// server's as shared. The reader gives that side the ServerSideID, so the two do not merge.
// The server's side then goes under the client's, and takes the children that name their id.

// ZipkinParent returns the id of a span's parent, in a trace that has shared ids. find returns
// the flags of the trace's span with an id, and whether there is one.
func ZipkinParent(id, parent record.ID, flags record.Flags, find func(record.ID) (record.Flags, bool)) record.ID {
	if flags.Has(record.ZipkinServerSide) {
		client := id.ServerSideID() // which also turns a server's id back
		if _, found := find(client); found {
			return client
		}
	}
	if parent == 0 {
		return 0
	}
	server := parent.ServerSideID()
	if serverFlags, _ := find(server); serverFlags.Has(record.ZipkinServerSide) {
		return server
	}
	return parent
}
