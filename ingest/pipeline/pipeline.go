// Package pipeline carries bytes from sources to snapshots:
//
//	each source     reads, and cuts its bytes into blocks of whole records
//	the decoders    turn blocks into drafts, one goroutine a core
//	the writer      folds the drafts in order, writes the store, publishes updates
//
// The queues between them are short, so a source that outruns the writer waits.
package pipeline

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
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
	// SpanLimit replaces model.MaxSpans.
	SpanLimit int
}

// Session is a reading under way.
type Session struct {
	options Options
	store   *model.Store
	blocks  *blocks
	stop    context.CancelCauseFunc

	decode, write chan *job
	spare         chan *job
	updates       chan Update
	running       sync.WaitGroup // the sources
	loaded        chan struct{}
	finished      chan struct{}
	shared        sync.Map // see Shared
}

// Start begins to read sources, in order: each starts when the one before has caught up.
func Start(ctx context.Context, options Options, sources ...Source) *Session {
	workers := parallel.Cores()
	s := &Session{
		options:  options,
		decode:   make(chan *job, 2*workers),
		write:    make(chan *job, 2*workers+2),
		spare:    make(chan *job, 2*workers+4),
		updates:  make(chan Update, 1),
		loaded:   make(chan struct{}),
		finished: make(chan struct{}),
	}
	storeOptions := model.Options{Pricer: options.Pricer, SpanLimit: options.SpanLimit, DropOldest: options.Follow, Live: options.Follow}
	if options.Details {
		s.blocks = new(blocks)
		storeOptions.Content = s.blocks
	}
	s.store = model.NewStore(storeOptions)
	if s.blocks != nil {
		s.blocks.symbols = s.store.Symbols()
	}
	ctx, s.stop = context.WithCancelCause(ctx)

	var decoders sync.WaitGroup
	for range workers {
		decoders.Go(s.runDecoder)
	}
	go func() {
		sink := &Sink{session: s, ctx: ctx}
		for _, source := range sources {
			sink.Run(source)
		}
		whole := ctx.Err() == nil
		sink.tell(func(w *writer) { w.noteLoaded(whole) })
		close(s.loaded)
		s.running.Wait()
		close(s.decode)
		decoders.Wait()
		close(s.write)
	}()
	go s.runWriter(ctx)
	return s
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
// falls behind gets only the newest. The channel closes after the update that is Done.
func (s *Session) Updates() <-chan Update { return s.updates }

// Close stops the sources, and waits until what they had handed over is in the store.
func (s *Session) Close() {
	s.stop(nil)
	<-s.finished
}

// guard runs work, and turns a panic in it into the error that ends the session. A
// panic on a goroutine of ours would otherwise leave the terminal raw.
func (s *Session) guard(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			s.stop(fmt.Errorf("internal error: %v\n%s", cause, debug.Stack()))
		}
	}()
	work()
}
