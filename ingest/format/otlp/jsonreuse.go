package otlp

import (
	"slices"

	"github.com/goccy/go-json"
)

// Allocating new structs for each request would take longer than decoding it. But the
// library decodes into whatever a struct holds, even beyond the length of a list, so a
// field that one record lacks would keep the value of another. Two things prevent that:
//
//   - Before each request, every struct in every list is cleared. An error may leave one
//     beyond the length of its list, so lists are then cleared to their capacity.
//   - Of a key that comes twice, only the first is read, so no struct is filled twice.

// requestBuffer is the reused memory of decoded requests.
type requestBuffer struct {
	requests []jsonRequest
	// decodedBytes counts the JSON that has been decoded into this memory.
	decodedBytes int
	// cleared counts the structs that were cleared for the latest request.
	cleared int
	// failed says that the latest request could not be decoded.
	failed bool
}

const (
	// maxDecodedBytes is how much JSON is decoded into the same memory, in which each place
	// stays as large as the largest value that it has held.
	maxDecodedBytes = 16 << 20
	// minBytesPerStruct keeps the cost of clearing in proportion to the size of a request.
	// Memory with more structs than that allows was made for a far larger one.
	minBytesPerStruct = 4
)

// decode decodes a request or a list of them. The result is valid until the next call, and
// while text is. After an error, it holds what could be decoded.
func (m *requestBuffer) decode(text []byte) ([]jsonRequest, error) {
	m.cleared = 0
	m.requests = clearEach(m, m.requests, (*jsonRequest).clear)
	if m.decodedBytes > maxDecodedBytes || m.cleared > len(text)/minBytesPerStruct {
		*m = requestBuffer{}
	}
	m.decodedBytes += len(text)

	var target any = &m.requests
	if text[0] != '[' {
		m.requests = slices.Grow(m.requests, 1)[:1]
		target = &m.requests[0]
	}
	err := json.UnmarshalWithOption(text, target, json.DecodeNoCopyString(), json.DecodeFieldPriorityFirstWin())
	m.failed = err != nil
	return m.requests, err
}

// clearEach clears the items of a list, and returns it empty.
func clearEach[T any](m *requestBuffer, list []T, clearItem func(*T, *requestBuffer)) []T {
	if m.failed {
		list = list[:cap(list)]
	}
	m.cleared += len(list)
	for i := range list {
		clearItem(&list[i], m)
	}
	return list[:0]
}

func (r *jsonRequest) clear(m *requestBuffer) {
	*r = jsonRequest{
		Spans: clearEach(m, r.Spans, (*jsonResource).clear),
		Logs:  clearEach(m, r.Logs, (*jsonResource).clear),
	}
}

func (r *jsonResource) clear(m *requestBuffer) {
	attributes := clearEach(m, r.Resource.Attributes, (*jsonAttribute).clear)
	*r = jsonResource{
		Spans: clearEach(m, r.Spans, (*jsonScope).clear),
		Logs:  clearEach(m, r.Logs, (*jsonScope).clear),
	}
	r.Resource.Attributes = attributes
}

func (s *jsonScope) clear(m *requestBuffer) {
	*s = jsonScope{
		Spans: clearEach(m, s.Spans, (*jsonSpan).clear),
		Logs:  clearEach(m, s.Logs, (*jsonLog).clear),
	}
}

func (s *jsonSpan) clear(m *requestBuffer) {
	s.Trace = ""
	s.ID = ""
	s.Parent = ""
	s.Name = ""
	s.Start = s.Start[:0]
	s.End = s.End[:0]
	s.Attributes = clearEach(m, s.Attributes, (*jsonAttribute).clear)
	s.Events = clearEach(m, s.Events, (*jsonEvent).clear)
	s.Links = nil
	s.Status.Code = s.Status.Code[:0]
	s.Status.Message = ""
}

func (e *jsonEvent) clear(m *requestBuffer) {
	*e = jsonEvent{Time: e.Time[:0], Attributes: clearEach(m, e.Attributes, (*jsonAttribute).clear)}
}

func (l *jsonLog) clear(m *requestBuffer) {
	*l = jsonLog{
		Time:       l.Time[:0],
		Observed:   l.Observed[:0],
		Body:       l.Body[:0],
		Attributes: clearEach(m, l.Attributes, (*jsonAttribute).clear),
	}
}

func (a *jsonAttribute) clear(*requestBuffer) {
	a.Key = ""
	a.Value = a.Value[:0]
}
