// Package pipeline carries bytes from sources to snapshots. It knows no format, and leaves
// it to model/count to decide which records are one span.
//
// A Session runs three kinds of goroutine, with short queues between them, so that a source
// which outruns the writer waits:
//
//	each source    opens a Stream for each input, through its Sink. The stream unpacks the
//	               bytes, finds their syntax, and cuts them into blocks of whole records
//	               (stream.go, read.go, unpack.go, sniff.go, large.go, follow.go)
//	the decoders   one for each core, turn blocks into drafts (job.go)
//	the writer     takes the blocks in their order, stores their records, reports their
//	               faults and publishes Updates (writer.go, drafts.go, problems.go)
//
// The store keeps no attributes or content. When those are asked for, their block is read
// and decoded again (blockstore.go, blockreader.go, blocksearch.go). limits.go says when an input
// is given up, and memory.go what happens when the store is full.
package pipeline

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/panics"
	"github.com/tracewalk/tracewalk/internal/spill"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Source is somewhere that traces come from.
type Source interface {
	// Read hands the sink what there is to read. If the sink is Following, it then
	// calls CaughtUp, and goes on until ctx ends. An error ends the whole session.
	Read(ctx context.Context, sink *Sink) error
}

// SourceFunc is a function that is a Source.
type SourceFunc func(ctx context.Context, sink *Sink) error

// Read implements Source.
func (f SourceFunc) Read(ctx context.Context, sink *Sink) error { return f(ctx, sink) }

// Options say how to read.
type Options struct {
	Sniffers []reader.Sniffer
	Pricer   model.Pricer
	// Follow keeps reading as sources grow, and publishes updates on the way.
	Follow bool
	// Details keeps what is needed to fetch attributes and content later.
	Details bool
	// NoToolTitles lets a format leave out the titles of coding agents' tools, such as their
	// commands. Nearly each is a new text, so they take a tenth of a load.
	NoToolTitles bool
	// AppendOnly says that no file whose details are read is ever rewritten, so that there is no
	// need to copy a small one, or to notice a change.
	AppendOnly bool
	// Search, if set, is made while each block is at hand, so that a filter with the same
	// phrases need not read the input again. It needs Details.
	Search *record.Search
	Limits Limits
}

// Session is a reading under way.
type Session struct {
	options Options
	stop    context.CancelCauseFunc
	sources sync.WaitGroup
	shared  sync.Map // see Shared

	symbols        atomic.Pointer[record.Symbols] // those of the writer's store
	content        *spill.Store                   // takes the blocks that cannot be read from a file again
	smallFileBytes atomic.Int64                   // see keepsInMemory

	toDecoders chan *job
	toWriter   chan *job
	spareJobs  chan *job
	updates    chan Update
	loaded     chan struct{} // closed when every source has caught up
	finished   chan struct{} // closed when the writer has ended
}

// Start begins to read sources, in order: each starts when the one before has caught up.
func Start(ctx context.Context, options Options, sources ...Source) *Session {
	// Each decoder has a job at hand and one waiting. A few more are being filled or written.
	options.Limits = options.Limits.withDefaults()
	decoding := 2 * options.Limits.decoders()
	s := &Session{
		options:    options,
		content:    options.Limits.newContentStore(),
		toDecoders: make(chan *job, decoding),
		toWriter:   make(chan *job, decoding+2),
		spareJobs:  make(chan *job, decoding+4),
		updates:    make(chan Update, 1),
		loaded:     make(chan struct{}),
		finished:   make(chan struct{}),
	}
	w := s.newWriter()
	ctx, s.stop = context.WithCancelCause(ctx)
	go s.runSources(ctx, sources)
	go w.run(ctx)
	return s
}

// runSources runs the sources and the decoders to their end, and then lets the writer end.
func (s *Session) runSources(ctx context.Context, sources []Source) {
	var decoders sync.WaitGroup
	for range s.options.Limits.decoders() {
		decoders.Go(s.runDecoder)
	}
	sink := &Sink{session: s, ctx: ctx}
	for _, source := range sources {
		sink.Run(source)
	}
	readToEnd := !sink.stopped()
	sink.tellWriter(func(w *writer) { w.markLoaded(readToEnd) })
	close(s.loaded)

	s.sources.Wait()
	close(s.toDecoders)
	decoders.Wait()
	close(s.toWriter)
}

// Load reads sources once, to their end.
func Load(ctx context.Context, options Options, sources ...Source) Update {
	options.Follow = false
	var last Update
	for update := range Start(ctx, options, sources...).Updates() {
		last = update
	}
	return last
}

// Updates yields the state of the reading, at most once a frame. A reader that
// falls behind gets only the newest, but misses no Turnover. The channel closes after the update that is Done.
func (s *Session) Updates() <-chan Update { return s.updates }

// Close stops the sources, and waits until what they had handed over is in the store.
func (s *Session) Close() {
	s.stop(nil)
	<-s.finished
}

// guard runs work, and turns a panic in it into the error that ends the session. A
// panic on a goroutine of ours would otherwise leave the terminal raw.
func (s *Session) guard(work func()) {
	if err := panics.Catch(work); err != nil {
		s.stop(err)
	}
}
