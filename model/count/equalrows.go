package count

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: equal rows in two files are copies only where the files agree over a stretch.
//
// A row with no id and no time may well say the same as one of another day, since a prompt that
// does not change has the same counts:
//
//	monday.csv    A B      tuesday.csv   A C      two calls A
//	monday.csv    A B      later.csv     A B C    one call A, and one B
//
// The store merges equal rows as they come (repeats.go), and this rule says which to count again.
// A row is a copy if its neighbour in either file is in the other file too, so that a sorted or
// filtered copy adds nothing, or if it is all that its file has.

// MayEqualByChance reports whether a record has nothing to tell it from another call with the same counts.
func MayEqualByChance(r *record.Record, symbols *record.Symbols) bool {
	if !r.Flags.Has(record.Anonymous) || r.Call != 0 || OnClock(r.Start, r.End, r.Flags).Time() != 0 {
		return false
	}
	namesRequest := r.Trace != r.Run && symbols.Text(r.Trace) != traceForMadeUpID(r.Flags)
	return !namesRequest
}

// EqualRow is a row that several files have.
type EqualRow struct {
	Handle Handle
	// OtherCalls has a file for each call that the row stands for, apart from that of its first file.
	OtherCalls []int
	// IsInDoubt says that it ends a stretch that was taken for a copy, after which the files differ.
	IsInDoubt bool
}

// EditedCopy is the doubt about a row that IsInDoubt.
var EditedCopy = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage | record.OnCount,
	Text:    "{stretch|stretches} of rows with no time, in two files that then differ, counted once; give the rows a time or an id",
}

// rowPlace is where a row is: the index of a file, and its index there.
type rowPlace struct{ file, index int }

type rowFiles struct {
	files  [][]Handle
	places map[Handle][]rowPlace // of the rows that several files have, in order of file
}

// SettleEqualRows takes the rows of each file that MayEqualByChance, in order, and those of them that
// several files have. It returns those that need more than to be merged, in order of handle.
func SettleEqualRows(files [][]Handle, shared map[Handle]struct{}) []EqualRow {
	x := rowFiles{files, make(map[Handle][]rowPlace, len(shared))}
	for file, rows := range files {
		for index, h := range rows {
			if _, isShared := shared[h]; isShared {
				x.places[h] = append(x.places[h], rowPlace{file, index})
			}
		}
	}
	var rows []EqualRow
	for h, places := range x.places {
		if row := x.settle(h, places); len(row.OtherCalls) > 0 || row.IsInDoubt {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b EqualRow) int { return cmp.Compare(a.Handle, b.Handle) })
	return rows
}

// settle divides the places of a row into calls. A copy of a copy is a copy too.
func (x rowFiles) settle(h Handle, places []rowPlace) EqualRow {
	row := EqualRow{Handle: h}
	for left := slices.Clone(places); len(left) > 0; {
		if len(left) < len(places) {
			row.OtherCalls = append(row.OtherCalls, left[0].file)
		}
		copies := []rowPlace{left[0]}
		left = left[1:]
		for i := 0; i < len(copies); i++ {
			left = slices.DeleteFunc(left, func(other rowPlace) bool {
				if !x.isCopyIn(copies[i], other.file) && !x.isCopyIn(other, copies[i].file) {
					return false
				}
				row.IsInDoubt = row.IsInDoubt || x.goesOnWithout(copies[i], other.file) && x.goesOnWithout(other, copies[i].file)
				copies = append(copies, other)
				return true
			})
		}
	}
	return row
}

// isCopyIn reports whether another file has a neighbour of a row too, or the row has none.
func (x rowFiles) isCopyIn(row rowPlace, file int) bool {
	rows := x.files[row.file]
	hasPrevious := row.index > 0 && x.has(file, rows[row.index-1])
	hasNext := row.index+1 < len(rows) && x.has(file, rows[row.index+1])
	return hasPrevious || hasNext || len(rows) == 1
}

// goesOnWithout reports whether a row is followed by one that another file lacks.
func (x rowFiles) goesOnWithout(row rowPlace, file int) bool {
	rows := x.files[row.file]
	return row.index+1 < len(rows) && !x.has(file, rows[row.index+1])
}

func (x rowFiles) has(file int, h Handle) bool {
	_, found := slices.BinarySearchFunc(x.places[h], file, func(place rowPlace, file int) int { return place.file - file })
	return found
}
