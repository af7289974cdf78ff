package pipeline

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// Replay decodes a block again. It calls visit for each JSON record that made exactly one
// draft, with the Index of that draft's Origin. It needs Options.Details, and is safe for
// concurrent use.
func (u Update) Replay(number uint32, visit func(index uint32, r *record.Record, source *fastjson.Value)) error {
	decoder, ok := u.blocks.replayDecoders.Get().(*blockDecoder)
	if !ok {
		decoder = u.blocks.newDecoder(false)
	}
	defer u.blocks.replayDecoders.Put(decoder)
	batch := decoder.batch
	batch.OnRecord = func(source *fastjson.Value) {
		newest := len(batch.Drafts) - 1
		visit(uint32(newest), &batch.Drafts[newest].Record, source)
	}
	block := u.blocks.get(number)
	data, err := block.bytes(decoder.buffer)
	if err != nil {
		return err
	}
	decoded, _ := batch.Decode(block.syntax, data, reader.Decoded{Drafts: decoder.drafts})
	decoder.buffer = data
	decoder.drafts = decoded.Drafts
	return nil
}
