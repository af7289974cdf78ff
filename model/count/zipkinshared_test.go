package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestZipkinParents(t *testing.T) {
	const root, client, lostClient, plain, child record.ID = 1, 2, 3, 4, 5
	server := client.ServerSideID()
	trace := map[record.ID]record.Flags{
		root: 0, client: 0, plain: 0,
		server:                    record.ZipkinServerSide,
		lostClient.ServerSideID(): record.ZipkinServerSide,
		// Only by chance do these have the ids of a server's side.
		plain.ServerSideID():        0,
		record.ID(0).ServerSideID(): record.ZipkinServerSide,
	}
	find := func(id record.ID) (record.Flags, bool) {
		flags, found := trace[id]
		return flags, found
	}
	for name, c := range map[string]struct{ id, parent, want record.ID }{
		"the client":              {client, root, root},
		"the server":              {server, root, client},
		"a server with no client": {lostClient.ServerSideID(), root, root},
		"a child of the request":  {child, client, server},
		"a child of a plain span": {child, plain, plain},
		"a root":                  {root, 0, 0},
	} {
		if got := ZipkinParent(c.id, c.parent, trace[c.id], find); got != c.want {
			t.Errorf("%s: got %x, want %x", name, got, c.want)
		}
	}
}
