package model

// MaxSpans is how many spans a store holds, however much memory there is.
const MaxSpans = 20_000_000

// About how many bytes each thing in a store takes, with its indexes and what a snapshot
// derives from it.
const (
	bytesPerSpan    = 170
	bytesPerTrace   = 350
	bytesPerRare    = 100
	bytesPerMeasure = 4
	bytesPerOrigin  = 12
	bytesPerLabels  = 80
	bytesPerScope   = 40
	bytesPerBlock   = 300
	bytesPerScore   = 280
)

// Size estimates the bytes that the store and one snapshot of it take.
func (s *Store) Size() int64 {
	return bytesPerSpan*int64(s.entries.Len()) +
		bytesPerTrace*int64(s.traces.Len()) +
		bytesPerRare*int64(s.rare.Len()) +
		bytesPerMeasure*int64(s.measures.Len()) +
		bytesPerOrigin*int64(s.origins.Len()) +
		bytesPerLabels*int64(s.labels.Len()) +
		bytesPerScope*int64(s.scopes.Len()) +
		bytesPerBlock*int64(len(s.fileOfBlock)) +
		bytesPerScore*int64(len(s.scores.all)) + s.scores.textBytes +
		s.symbols.Size()
}

// Len is the number of spans and logs that have been stored, withdrawn ones included.
func (s *Store) Len() int { return int(s.entries.Len()) - 1 }
