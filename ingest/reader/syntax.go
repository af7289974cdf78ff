package reader

import "io"

// Syntax cuts and decodes the bytes of one file. Values are shared between goroutines and
// compared with ==, so they must be pointers and must never change.
type Syntax interface {
	// Cut returns the length of the whole records at the start of data. An earlier call
	// found none in data[:seen].
	Cut(data []byte, seen int, flow Flow) int
	// Decode adds a draft for each record of a block. It returns the Syntax of the next
	// block, which is itself unless something such as a new header changed it.
	Decode(b *Batch, block []byte) Syntax
}

// Binary is a Syntax without lines. Its faults are reported by byte offset.
type Binary interface {
	Syntax
	IsBinary()
}

// Sniffer returns the Syntax of a file that begins with head. It returns nil if the file
// is not one that it knows, or if it cannot tell yet.
type Sniffer func(head []byte, flow Flow) Syntax

// Flow says what will follow the bytes that have been read.
type Flow uint8

// The states of an input.
const (
	More   Flow = iota // more bytes are ready
	Paused             // there are no more for now, and the last record may be half written
	Ended              // there will be no more
)

// Divider is a Syntax that can take apart a record which is too large to decode at once.
type Divider interface {
	// LargeStart returns where the large record in data begins. What lies before it is a
	// block of its own.
	LargeStart(data []byte) int
	// Divide reads the record that r begins with, without keeping it in memory.
	Divide(r io.Reader) (Division, error)
}

// Division says how to read a large record as several small ones.
type Division struct {
	Pieces []Piece
	Length int64  // of the record, in bytes
	Lines  int    // in the record
	CutOff bool   // the input ended inside the record
	Unread []byte // what was taken from the reader beyond the record
}

// Piece is a block that is put together from parts of a large record.
type Piece struct {
	Parts []Part
	// Line is where the piece's own records begin. The large record's first line is 0.
	Line int
	// ListLength is how many items the outermost list had that was divided. Only its first piece has it.
	ListLength int
}

// Part is the text Literal or, if that is empty, a range of the large record's bytes.
type Part struct {
	Offset, Length int64
	Literal        string
}
