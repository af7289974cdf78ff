package spill

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

const pieceSize = 1000

// fill puts 100 pieces that cannot be compressed into a store whose file is in folder.
func fill(t *testing.T, folder string, limits Limits) (store *Store, pieces []*Piece, data [][]byte) {
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder)
	store = New(limits)
	t.Cleanup(store.Close)
	random := rand.NewChaCha8([32]byte{})
	for range 100 {
		piece := make([]byte, pieceSize)
		_, _ = random.Read(piece)
		data = append(data, piece)
		pieces = append(pieces, store.Put(piece))
	}
	return store, pieces, data
}

// readable counts the pieces that can be read, which must be the newest, and unchanged.
func readable(t *testing.T, pieces []*Piece, data [][]byte) (count int) {
	for i, piece := range pieces {
		got, err := piece.Read(nil)
		switch {
		case errors.Is(err, ErrLost) && count == 0:
		case err != nil || !bytes.Equal(got, data[i]):
			t.Fatalf("piece %d is wrong: %v", i, err)
		default:
			count++
		}
	}
	return count
}

func TestSpilledPiecesAreEncryptedInAFileWithNoName(t *testing.T) {
	folder := t.TempDir()
	store, pieces, data := fill(t, folder, Limits{Memory: 5 * pieceSize, File: 1 << 20})
	if got := readable(t, pieces, data); got != len(pieces) {
		t.Errorf("%d pieces can be read", got)
	}
	onDisk, _ := io.ReadAll(io.NewSectionReader(store.file.file, 0, 1<<20))
	if len(onDisk) < 95*pieceSize || bytes.Contains(onDisk, data[0][100:116]) {
		t.Errorf("the file has %d bytes, or is not encrypted", len(onDisk))
	}
	if names, _ := os.ReadDir(folder); len(names) > 0 && runtime.GOOS != "windows" {
		t.Errorf("the folder has %v", names)
	}
}

func TestAFullFileLosesItsOldestPieces(t *testing.T) {
	limits := Limits{Memory: 5 * pieceSize, File: 20 * pieceSize}
	store, pieces, data := fill(t, t.TempDir(), limits)
	if got := readable(t, pieces, data); got != 4+19 {
		t.Errorf("%d pieces can be read", got)
	}
	if info, _ := store.file.file.Stat(); info.Size() > limits.File {
		t.Errorf("the file has %d bytes", info.Size())
	}
}

func TestWithNoFolderOnlyTheNewestPiecesStay(t *testing.T) {
	_, pieces, data := fill(t, filepath.Join(t.TempDir(), "missing"), Limits{Memory: 5 * pieceSize, File: 1 << 20})
	if got := readable(t, pieces, data); got != 4 {
		t.Errorf("%d pieces can be read", got)
	}
}

func TestAFileThatCannotBeWrittenKeepsWhatItHas(t *testing.T) {
	store, pieces, data := fill(t, t.TempDir(), Limits{File: 1 << 20})
	store.file.next = -1 // which makes the next write fail
	if _, err := store.Put(data[0]).Read(nil); !errors.Is(err, ErrLost) {
		t.Errorf("a piece that was not written gives %v", err)
	}
	if got := readable(t, pieces, data); got != len(pieces) {
		t.Errorf("%d pieces can be read", got)
	}
}
