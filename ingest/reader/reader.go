// Package reader is what a format needs in order to be read. Reading has three
// steps: a Syntax cuts bytes into blocks of whole records; blocks are decoded into
// Drafts, in parallel and without state; a Folder, if the format needs one, sees
// the drafts in file order and turns them into records for the store.
//
// A block is decoded again, with details, when someone opens one of its spans. So
// a decoder must make the same drafts in the same order every time.
package reader

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/model/record"
)

// Syntax cuts and decodes the bytes of one file. Values are shared between
// goroutines and compared with ==, so they are pointers and never change.
type Syntax interface {
	// Cut returns the length of the whole records at the start of data. An earlier
	// call found none in data[:seen].
	Cut(data []byte, seen int, flow Flow) int
	// Decode adds a draft for each record of a block, and returns the Syntax of
	// the next block: itself, unless something like a new header changed it.
	Decode(b *Batch, block []byte) Syntax
}

// Binary is a Syntax without lines. Its faults are placed by byte.
type Binary interface {
	Syntax
	IsBinary()
}

// Sniffer returns the Syntax of a file that begins with head, or nil if it is not
// one that it knows, or if it cannot tell yet.
type Sniffer func(head []byte, flow Flow) Syntax

// Flow says what will follow the bytes at hand.
type Flow uint8

// The states of an input.
const (
	More   Flow = iota // more bytes are ready
	Paused             // none for now; the last record may be half written
	Ended              // none ever
)

// Format is one kind of JSON record.
type Format struct {
	Name string
	// Keys are top-level keys, one of which every record of the format has. They
	// spare other records the call to Match. A format without any is always tried.
	Keys []string
	// Match reports whether a JSON object is of this format. Nil accepts any.
	Match func(record *fastjson.Value) bool
	// Decode adds the record's drafts to b. It reports faults through b.Skip.
	Decode func(b *Batch, record *fastjson.Value)
	// DecodeText, if set, is offered the text of an object or an array before that is
	// parsed. It takes only records that Match would, and reports whether it did.
	DecodeText func(b *Batch, text []byte) bool
	// NewFolder is set by formats that need state. It is called once per file.
	NewFolder func(file File) Reducer
	// Loose marks a format that accepts almost anything. Its records are left out of
	// a file that shows an Exclusive format, whose stray lines they would be.
	// Logs that name a trace still attach to it.
	Loose, Exclusive bool
}

// File is what a Folder knows about its file.
type File struct {
	Path    string
	Symbols *record.Symbols
	// States is the same map for every file of a reading. See Shared.
	States map[any]any
}

// Shared returns the one T that the folders of all files have in common, for what
// may be copied from file to file. Folders run on one goroutine.
func Shared[T any](file File) *T { return stateIn[T](file.States) }

// Reducer sees one format's drafts of one file, in order. It calls emit for each
// span that a draft adds to or changes; the store merges the parts. A file may be
// followed for ever, so nothing can wait for its end. A span's details are those
// of each Origin that it is emitted with. Neither d nor an emitted record is kept.
type Reducer interface {
	Fold(d *Draft, emit func(*record.Record))
}

// Doubter is a Folder that holds back records which any program might have printed.
type Doubter interface {
	// Concede emits them, since a file that was asked for has nothing else.
	Concede(emit func(*record.Record))
}

// Draft is a decoded record. Without a Folder it goes to the store as it is. If
// it has no Trace, it joins one named after its file.
type Draft struct {
	record.Record
	// Note is for the format's Folder. It must not point into the JSON or the block.
	Note   any
	Format *Format
	// RunOnly marks a span whose Trace is only its run, within which its ID may start again.
	RunOnly bool
}
