package count

import (
	"encoding/binary"
	"fmt"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A model server's response is a trace of one call. The rules here name that trace so
// that every copy of a response gets the same name, and no other response does.

// InputsAgree reports whether two counts of input tokens can be those of one call.
// Zero means that the count is not known yet.
func InputsAgree(a, b uint32) bool { return a == b || a == 0 || b == 0 }

// ResponseIDs names the responses that have an id. Hosted providers never use an id
// twice, but local servers do: Ollama's OpenAI endpoint picks a small random number.
//
// One value serves all files of a load. The zero value is ready for use.
type ResponseIDs struct {
	first map[record.Symbol]responseFacts // by id
}

// responseFacts tell apart responses that share an id.
type responseFacts struct {
	start int64
	input uint32
}

// uniqueIDLength is the length from which an id is unlikely to be used twice.
const uniqueIDLength = 22

// Name returns the trace of a response whose Trace is the provider's id.
//
// The id belongs to the first response that has it, and to that one's copies. A copy has
// the same start. It also has the same input, unless the id is long: a stream may revise
// its input, so a long id is the better evidence. Any other response is named by the id
// and its facts together, and ownsID is false.
func (ids *ResponseIDs) Name(symbols *record.Symbols, response *record.Record) (trace record.Symbol, ownsID bool) {
	facts := responseFacts{response.Start, response.Usage.Input}
	first, seen := ids.first[response.Trace]
	if !seen {
		if ids.first == nil {
			ids.first = map[record.Symbol]responseFacts{}
		}
		ids.first[response.Trace] = facts
		return response.Trace, true
	}
	id := symbols.Text(response.Trace)
	sameRequest := InputsAgree(first.input, facts.input) || len(id) >= uniqueIDLength
	if first.start == facts.start && sameRequest {
		return response.Trace, true
	}
	suffix := uint32(record.KeyOf(fmt.Sprint(facts)))
	return symbols.Intern(fmt.Sprintf("%s-%08x", id, suffix)), false
}

// IDLessResponses names the responses that have no id, such as Ollama's and most errors,
// by what they hold. Equal responses in one file are separate calls. The nth of them in
// another file is a copy of the nth in this one.
//
// Each file needs its own value. The zero value is ready for use.
type IDLessResponses struct {
	seen map[record.Key]int
}

// Name returns the trace of a response, and whether an equal one came before it in the file.
func (responses *IDLessResponses) Name(symbols *record.Symbols, response *record.Record) (trace record.Symbol, repeated bool) {
	if responses.seen == nil {
		responses.seen = map[record.Key]int{}
	}
	key := responseContent(symbols, response)
	responses.seen[key]++
	times := responses.seen[key]
	if times > 1 {
		key = record.KeyOf(fmt.Sprint(key, times))
	}
	return symbols.Intern(symbols.IDText(key.ID())), times > 1
}

// responseContent is a hash of what sets a response apart.
func responseContent(symbols *record.Symbols, response *record.Record) record.Key {
	numbers := [...]int64{
		int64(response.ID), // a hash of its text, if it is an error
		response.Start,
		response.End,
		int64(response.Usage.Input),
		int64(response.Usage.Output),
		int64(response.Usage.CacheRead),
		int64(response.Measures[field.GenerateTime].Seconds() * 1e9),
	}
	encoded := make([]byte, 0, 8*len(numbers))
	for _, number := range numbers {
		encoded = binary.LittleEndian.AppendUint64(encoded, uint64(number))
	}
	return record.KeyOf(symbols.Text(response.Model), bytestring.View(encoded))
}
