// Package spill keeps pieces of a stream that cannot be read twice, without filling memory.
//
// The newest pieces stay in memory. Older ones move to a temporary file that has no name, and
// that is encrypted with a key which never leaves memory. A full file is written over from its
// start, so the oldest pieces are lost first.
package spill

import (
	"errors"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
)

// ErrLost says that a piece has made way for newer ones.
var ErrLost = errors.New("too much has come since, or there is no room for it in the temporary folder")

// Limits say how many compressed bytes a Store may hold in memory, and in its file.
type Limits struct{ Memory, File int64 }

// Store keeps pieces. It is safe for concurrent use.
type Store struct {
	memoryLimit int64

	mu          sync.RWMutex
	inMemory    []*Piece // oldest first
	memoryBytes int64
	total       int64
	file        ringFile
}

// Piece is some bytes in a Store.
type Piece struct {
	store      *Store
	compressed []byte // nil once it has left memory
	place      place  // in the file; zero if it is not there
}

// pieceOverhead is about what a piece takes in memory besides its bytes.
const pieceOverhead = 80

// New returns an empty store. It makes its file only when its memory is full.
func New(limits Limits) *Store {
	return &Store{memoryLimit: limits.Memory, file: ringFile{capacity: limits.File}}
}

var compressionBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Put keeps a copy of data.
func (s *Store) Put(data []byte) *Piece {
	buffer, _ := compressionBuffers.Get().(*[]byte)
	defer compressionBuffers.Put(buffer)
	*buffer = s2.Encode((*buffer)[:cap(*buffer)], data)
	piece := &Piece{store: s, compressed: slices.Clone(*buffer)}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.inMemory = append(s.inMemory, piece)
	s.memoryBytes += piece.size()
	s.total += piece.size()
	for s.memoryBytes > s.memoryLimit {
		s.spillOldest()
	}
	return piece
}

func (s *Store) spillOldest() {
	oldest := s.inMemory[0]
	s.inMemory[0] = nil
	s.inMemory = s.inMemory[1:]
	s.memoryBytes -= oldest.size()
	oldest.place = s.file.write(oldest.compressed)
	oldest.compressed = nil
}

// Total is the compressed size of all that was ever put.
func (s *Store) Total() int64 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.total
}

// Err says why the store has no file, or a smaller one than its limit. It is nil if all is well.
func (s *Store) Err() error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.file.err
}

// Close frees the store's file at once. Without it, that happens when no piece is in use any more.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.file.close()
}

func (p *Piece) size() int64 { return int64(len(p.compressed)) + pieceOverhead }

// Read returns the piece's bytes, in the memory of buffer if that is large enough, or ErrLost.
func (p *Piece) Read(buffer []byte) ([]byte, error) {
	compressed, found := p.readCompressed()
	if !found {
		return nil, ErrLost
	}
	return s2.Decode(buffer[:cap(buffer)], compressed)
}

func (p *Piece) readCompressed() (compressed []byte, found bool) {
	p.store.mu.RLock()
	defer p.store.mu.RUnlock()
	if p.compressed != nil {
		return p.compressed, true
	}
	return p.store.file.read(p.place)
}
