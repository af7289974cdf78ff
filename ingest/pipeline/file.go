package pipeline

import (
	"sync/atomic"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/count"
)

// file is what a Stream shares with the decoders and the writer. It stands for any input,
// also a pipe or a reply from a server.
type file struct {
	Input
	currentPath  atomic.Pointer[string]        // Input.Path, until the file is renamed
	syntax       atomic.Pointer[reader.Syntax] // of the block after the last that the writer took
	abortErr     atomic.Pointer[error]         // why the writer expects no more records
	keptInMemory bool                          // it is small enough for that
	onDisk       bool                          // its blocks can be read again at their offsets

	writerState
}

func (f *file) currentSyntax() reader.Syntax { return *f.syntax.Load() }

// writerState is the writer's account of one file. Its Stream may read it only after
// Sink.waitForWriter.
type writerState struct {
	number   uint32 // for Origin.File; zero before its first block
	resolver *count.FileResolver
	reducers map[*reader.Format]reader.Reducer

	lines           int
	records         int
	faults          int
	sinceLastRecord unproductiveInput
	hasHeader       bool // a header has changed its syntax
	hasUnplacedPart bool // some block so far had one; see reader.Decoded
	reportedEmpty   bool
	unreported      []Problem // wait here until a file found in a folder shows traces

	// See review.
	runningTotals count.RunningTotals
	wasDoubted    bool

	// Records of a Loose format are left out of a file that has an Exclusive one. Those
	// that came before it showed that are taken back out of the store.
	excludesLoose bool
	looseRecords  []model.Ref
}

// mayBeUnrelated reports whether the file was only found in a folder, and has had no
// records so far. Nothing is said about the faults of such a file.
func (f *file) mayBeUnrelated() bool { return f.Stray && f.records == 0 }
