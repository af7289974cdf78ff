package spill

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"os"
)

// ringFile is an encrypted file of capped size, which is written over from its start when
// it is full. It keeps no list of what it holds: bytes that were written over fail to decrypt.
type ringFile struct {
	capacity int64    // 0 once there proves to be no room at all
	file     *os.File // nil until the first write
	cipher   cipher.AEAD
	next     int64  // the offset of the next write
	writes   uint64 // how many there have been, which gives each its own nonce
	sealed   []byte // a buffer
	err      error  // of the last attempt to make or write the file that failed
}

// place says where some bytes were written. The zero place is nowhere.
type place struct {
	offset, length int64
	number         uint64 // of the write
}

// write returns the zero place if there is no room for data.
func (r *ringFile) write(data []byte) place {
	if int64(len(data)) > r.capacity {
		return place{}
	}
	if r.file == nil {
		r.err = r.create()
		if r.err != nil {
			r.capacity = 0
			return place{}
		}
	}
	r.writes++
	r.sealed = r.cipher.Seal(r.sealed[:0], nonce(r.writes), data, nil)
	length := int64(len(r.sealed))
	for length <= r.capacity {
		if r.next+length > r.capacity {
			r.next = 0
		}
		_, err := r.file.WriteAt(r.sealed, r.next)
		if err == nil {
			r.next += length
			return place{offset: r.next - length, length: length, number: r.writes}
		}
		r.err = err
		r.capacity = r.next // the disk is full, so the file stays as large as it is
	}
	return place{}
}

func (r *ringFile) create() error {
	const keySize = 32
	key := make([]byte, keySize)
	if _, err := rand.Read(key); err != nil {
		return err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return err
	}
	r.cipher, err = cipher.NewGCM(block)
	if err != nil {
		return err
	}
	r.file, err = createTemporary()
	return err
}

func (r *ringFile) read(at place) (data []byte, found bool) {
	if at.length == 0 {
		return nil, false
	}
	sealed := make([]byte, at.length)
	if _, err := r.file.ReadAt(sealed, at.offset); err != nil {
		return nil, false
	}
	data, err := r.cipher.Open(sealed[:0], nonce(at.number), sealed, nil)
	return data, err == nil
}

func (r *ringFile) close() {
	r.capacity = 0
	if r.file != nil {
		_ = r.file.Close() // nothing in it is needed any more
	}
}

func nonce(number uint64) []byte {
	const size = 12
	bytes := make([]byte, size)
	binary.LittleEndian.PutUint64(bytes, number)
	return bytes
}
