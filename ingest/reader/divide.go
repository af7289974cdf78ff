package reader

import "io"

// Divider is a Syntax that can take apart a record too large to decode at once.
type Divider interface {
	// LargeStart returns where the large record in data begins. What lies before it
	// is a block of its own.
	LargeStart(data []byte) int
	// Divide reads the record that r begins with, without keeping it.
	Divide(r io.Reader) (Division, error)
}

// Division says how to read a large record as several small ones.
type Division struct {
	Pieces []Piece
	Length int64 // of the record
	Lines  int   // in the record
	CutOff bool
	Unread []byte // what was taken from the reader beyond the record
}

// Piece is a block put together from parts of a large record.
type Piece struct {
	Parts []Part
	Line  int // of the record, from 0, where what is new in the piece begins
}

// Part is a Literal text, or else a stretch of the input.
type Part struct {
	Offset, Length int64
	Literal        string
}
