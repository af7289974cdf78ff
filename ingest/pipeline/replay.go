package pipeline

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// Replay decodes a block again, and shows each JSON record that made one draft, with
// the Index of its Origin. It needs Options.Details, and is safe for concurrent use.
func (u Update) Replay(number uint32, visit func(index uint32, r *record.Record, source *fastjson.Value)) error {
	d, ok := u.blocks.plain.Get().(*detailer)
	if !ok {
		d = &detailer{batch: reader.NewBatch(u.blocks.symbols, false)}
		d.batch.IDs.Repeats = true
	}
	defer u.blocks.plain.Put(d)
	d.batch.Witness = func(source *fastjson.Value) {
		newest := len(d.batch.Drafts) - 1
		visit(uint32(newest), &d.batch.Drafts[newest].Record, source)
	}
	_, err := d.decode(u.blocks.get(number), reader.Decoded{})
	return err
}
