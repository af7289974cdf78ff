package conversation

import (
	"sync"

	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// parser finds the messages in recorded values, for one goroutine. Its zero value is ready to use.
type parser struct {
	// memo may be nil, if no message is expected twice.
	memo *memo

	json    []*jsontree.Parser // each holds the tree of one text
	used    int                // how many of them hold a tree that is in use
	scratch []byte
	depth   int // of the value that is being read
}

func (p *parser) nextJSONParser() *jsontree.Parser {
	if p.used == len(p.json) {
		p.json = append(p.json, new(jsontree.Parser))
	}
	p.used++
	return p.json[p.used-1]
}

// release frees the trees that were parsed since used had this value. Messages stay valid.
func (p *parser) release(used int) { p.used = used }

// memo holds the messages of the values that have been read. Every call sends its history
// again, so that most of a long run is found here, and is held in memory once.
type memo struct {
	mu       sync.RWMutex
	messages map[record.Key][]*Message
}

func newMemo() *memo { return &memo{messages: map[record.Key][]*Message{}} }

// remember returns what read makes of a value, and calls it only if the value is new. The
// purpose tells apart the ways in which one value may be read.
func (p *parser) remember(v *value, purpose Role, read func() []*Message) []*Message {
	defer p.release(p.used)
	if p.memo == nil {
		return read()
	}
	key := record.KeyOf(string(purpose)).With(uint64(p.fingerprint(v)))
	p.memo.mu.RLock()
	messages, known := p.memo.messages[key]
	p.memo.mu.RUnlock()
	if known {
		return messages
	}
	messages = read()
	p.memo.mu.Lock()
	defer p.memo.mu.Unlock()
	p.memo.messages[key] = messages
	return messages
}
