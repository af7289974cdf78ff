package pipeline

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// How many problems, and how many reasons for finding no traces, are kept.
const (
	maxProblems     = 1000
	maxEmptyReasons = 5
)

const formatsHint = "tracewalk reads OTLP, JSON lines with span ids or token counts, a CSV with a token column, and more: see tracewalk help formats. " +
	"To get a trace from a program, try tracewalk run, or see docs/recipes.md"

// Problem is something wrong with a record, or with a whole file if Line is 0.
type Problem struct {
	Path  string
	Line  int
	Cause string
	Doubt record.Doubt // the one that it raises, if any
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.Path + ": " + p.Cause
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Cause)
}

func (w *writer) report(problem Problem) {
	w.raise(problem)
	if problem.Cause == "" {
		return // it is only a doubt
	}
	w.update.ProblemCount++
	if len(w.update.Problems) < maxProblems {
		w.update.Problems = append(w.update.Problems, problem)
	}
	if problem.Doubt == reader.SkippedRecord {
		w.update.Skipped++
	}
}

// reportFaults reports the faults of a block, each with its line in the file.
func (w *writer) reportFaults(j *job) {
	f := j.file
	line := f.lines + j.piece.Line + 1
	countedTo := 0
	for _, fault := range j.decoded.Faults {
		if fault.TimesInOriginal > 0 {
			w.store.AddDoubt(record.RaisedDoubt{Doubt: fault.Doubt, Count: fault.TimesInOriginal})
			continue
		}
		if fault.OfFallback && f.excludesLoose {
			continue
		}
		if fault.Offset > countedTo {
			line += countLines(j.data[countedTo:fault.Offset])
			countedTo = fault.Offset
		}
		problem := Problem{Path: f.Name, Line: line, Cause: fault.Cause, Doubt: fault.Doubt}
		if _, binary := reader.Bare(j.syntax).(reader.Binary); binary {
			problem.Line = 0
			if fault.Cause != "" {
				problem.Cause = fmt.Sprintf("at byte %d: %s", j.offset+int64(fault.Offset), fault.Cause)
			}
		}
		f.unreported = append(f.unreported, problem)
		f.faults++
	}
	if f.mayBeUnrelated() {
		f.unreported = f.unreported[:min(len(f.unreported), maxProblems)]
		return
	}
	for _, problem := range f.unreported {
		w.report(problem)
	}
	f.unreported = nil
}

func countLines(data []byte) int { return bytes.Count(data, []byte{'\n'}) }

// reportRefusal reports a file that cannot be read any further.
func (w *writer) reportRefusal(f *file, cause error) {
	if f.mayBeUnrelated() && errors.As(cause, new(unknownBinaryError)) {
		return
	}
	// This problem is kept even if there are maxProblems already.
	w.update.Problems = append(w.update.Problems, Problem{Path: f.Name, Cause: cause.Error()})
	w.update.ProblemCount++
	if !errors.Is(cause, errUnrelated) {
		w.raise(Problem{Path: f.Name, Doubt: unreadInput})
	}
	if f.records == 0 && !f.Stray {
		w.addEmptyReason(fmt.Errorf("%s: %w", f.Name, cause))
	}
}

// reportIfEmpty reports, once, a file that was asked for and has had no records. NoBytes
// says that it has nothing in it at all.
func (w *writer) reportIfEmpty(f *file, noBytes bool) {
	for _, reducer := range f.reducers {
		if doubter, ok := reducer.(reader.Withholder); ok && f.records == 0 {
			doubter.Release(f.addRecord)
		}
	}
	if f.records > 0 || f.reportedEmpty {
		return
	}
	f.reportedEmpty = true
	following := w.session.options.Follow
	cause := "no traces in it; " + formatsHint
	var doubt record.Doubt
	switch {
	case noBytes && following:
		cause = "it is empty"
	case noBytes:
		cause = "it is empty; if an agent is about to write to it, open it in the explorer or with tracewalk tail"
	case f.faults > 0:
		cause = "none of its records could be read"
	case f.hasHeader:
		cause = "it has a header but no rows"
	default:
		doubt = unreadInput
	}
	w.addEmptyReason(fmt.Errorf("%s: %s", f.Name, cause))
	if !following {
		w.report(Problem{Path: f.Name, Cause: cause, Doubt: doubt})
	}
}

// addEmptyReason keeps the reason why an input had no traces, in case no other has any.
func (w *writer) addEmptyReason(reason error) {
	if len(w.emptyReasons) < maxEmptyReasons {
		w.emptyReasons = append(w.emptyReasons, reason)
	}
}

// whyNoTraces explains a reading that has found no traces.
func (w *writer) whyNoTraces() error {
	if err := errors.Join(w.emptyReasons...); err != nil {
		return err
	}
	if w.store.ScoreCount() > 0 {
		return errors.New("the input has scores but no traces; name the traces that they rate too")
	}
	return errors.New("no traces in the input; " + formatsHint)
}
