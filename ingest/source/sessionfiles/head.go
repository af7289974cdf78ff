package sessionfiles

import (
	"bytes"
	"os"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tracewalk/tracewalk/internal/parallel"
)

// A head is read in steps that double, until it has shown its ids. A first prompt with
// pictures in it can be megabytes long.
const (
	shortestHead = 4 << 10
	longestHead  = 16 << 20
)

// readHeads adds what their first lines say to the files that lack it.
func (l Layout) readHeads(all []*logFile) {
	unread := filter(all, func(f *logFile) bool { return !f.headIsRead })
	if l.idsInHead == nil || len(unread) == 0 {
		return
	}
	var taken atomic.Int64
	parallel.Run(parallel.Cores(), func(int) {
		var buffer []byte
		for i := int(taken.Add(1)) - 1; i < len(unread); i = int(taken.Add(1)) - 1 {
			buffer = l.readHead(unread[i], buffer[:0])
		}
	})
}

// readHead reads into head, and returns it for use again. It passes over a file that
// cannot be read, which is reported if it is picked.
func (l Layout) readHead(f *logFile, head []byte) []byte {
	f.headIsRead = true
	// Without O_NONBLOCK, Go makes four more calls to the kernel for each file.
	handle, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return head
	}
	defer handle.Close()
	var ids []string
	for size, complete := shortestHead, false; !complete && size <= longestHead; size *= 2 {
		head = slices.Grow(head, size-len(head))
		n, err := handle.ReadAt(head[len(head):size], int64(len(head)))
		head = head[:len(head)+n]
		ids, complete = l.idsInHead(head)
		complete = complete || err != nil
	}
	f.ids = append(f.ids, slices.DeleteFunc(ids, func(id string) bool { return id == "" })...)
	if began, err := time.Parse(time.RFC3339, textOf(head, "timestamp")); err == nil {
		f.began = began
	}
	return head
}

// after returns what follows the first use of a key in some JSON text, which may be cut short.
func after(text []byte, key string) []byte {
	// The search leaves out the opening quote, since a search is slow if its first byte is common.
	for sought := []byte(key + `"`); ; {
		before, rest, found := bytes.Cut(text, sought)
		if !found {
			return nil
		}
		value, isKey := bytes.CutPrefix(bytes.TrimLeft(rest, " "), []byte(":"))
		if isKey && bytes.HasSuffix(before, []byte(`"`)) {
			return bytes.TrimLeft(value, " ")
		}
		text = rest
	}
}

// textOf returns the first value of a key with its escapes as they are, or "" if that is no whole string.
func textOf(text []byte, key string) string {
	rest, isString := bytes.CutPrefix(after(text, key), []byte(`"`))
	value, _, isWhole := bytes.Cut(rest, []byte(`"`))
	if !isString || !isWhole {
		return ""
	}
	return string(value)
}
