package opencodedb

import (
	"fmt"
)

// exportWriter writes messages as lines in the form of opencode export. A line has one
// message, or a prompt and the message after it, since the decoder needs to know whether
// a prompt was answered.
type exportWriter struct {
	push func(block []byte) // takes whole lines

	info     []byte // describes the session being written
	block    []byte
	lineOpen bool
}

// blockSize is how much is gathered before it is pushed.
const blockSize = 256 << 10

// setSession says whose messages follow.
func (w *exportWriter) setSession(info []byte) {
	w.closeLine()
	w.info = info
}

func (w *exportWriter) write(message []byte, isPrompt bool) {
	first := !w.lineOpen
	if first {
		w.block = append(w.block, `{"messages":[`...)
		w.lineOpen = true
	} else {
		w.block = append(w.block, ',')
	}
	w.block = append(w.block, message...)
	if first && isPrompt {
		return
	}
	w.closeLine()
	if len(w.block) >= blockSize {
		w.flush()
	}
}

func (w *exportWriter) closeLine() {
	if w.lineOpen {
		w.block = fmt.Appendf(w.block, `],"info":%s}`+"\n", w.info)
		w.lineOpen = false
	}
}

func (w *exportWriter) flush() {
	w.closeLine()
	if len(w.block) > 0 {
		w.push(w.block)
		w.block = w.block[:0]
	}
}
