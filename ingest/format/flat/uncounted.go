package flat

import (
	"cmp"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// isUncountedCall reports whether a record with no counts is still a model call: it names
// a model, and it failed, took some time or is listed in another record. If it has a place in
// a trace and a name or a level, it may as well be a step around the call or a remark on it.
func isUncountedCall(s *reader.Builder, hasPlace, listed bool) bool {
	if s.Model == 0 && s.RequestModel == 0 || s.Tool != 0 {
		return false
	}
	if kind := cmp.Or(s.Kind, s.LooseKind); kind != record.KindNone && !kind.IsCall() {
		return false
	}
	failed := s.Flags.Has(record.Failed)
	if hasPlace {
		return (failed || listed) && s.Name == 0 && !s.Has(field.Level)
	}
	return failed || hasLength(s)
}

// isFailedStep reports whether a record is the failure of an agent, a tool or a provider.
func isFailedStep(s *reader.Builder) bool {
	return s.Flags.Has(record.Failed) && (s.Agent != 0 || s.Tool != 0 || s.Provider != 0)
}

func hasLength(s *reader.Builder) bool { return s.Has(field.Duration) || s.Start != 0 && s.End != 0 }
