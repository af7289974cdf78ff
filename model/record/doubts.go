package record

import (
	"cmp"
	"slices"
	"strings"
)

// Doubts counts how often each doubt was raised. It lists them by kind, and then by text.
type Doubts []RaisedDoubt

// RaisedDoubt is a doubt with how often, and where, it was raised.
type RaisedDoubt struct {
	Doubt
	Count int
	// Places are the first few, if they are known. They are never written into a copy.
	Places []Place
}

// Place is an input, or a line of one.
type Place struct {
	Name string // the last part of its path or address
	Line int    // 0 for all of it
}

const (
	// MaxPlaces is how many places a doubt keeps.
	MaxPlaces = 3
	// maxDoubts bounds the list, since a doubt may name a key and keys can be data.
	maxDoubts = 50
)

// Add counts a doubt. Those of one kind and text become one, which bears on the figures of each.
func (d *Doubts) Add(raised RaisedDoubt) {
	i, found := slices.BinarySearchFunc(*d, raised, compareDoubts)
	if !found && len(*d) >= maxDoubts {
		raised.Text = "{further doubt is|further doubts are} not listed"
		i, found = slices.BinarySearchFunc(*d, raised, compareDoubts)
	}
	if !found {
		*d = slices.Insert(*d, i, RaisedDoubt{Doubt: raised.Doubt})
	}
	sum := &(*d)[i]
	sum.Figures |= raised.Figures
	sum.Count += raised.Count
	for _, place := range raised.Places {
		if len(sum.Places) < MaxPlaces && !slices.Contains(sum.Places, place) {
			// A copy of the list may share the places, so they are never changed in place.
			sum.Places = append(slices.Clip(sum.Places), place)
		}
	}
}

// AddAll adds each of others.
func (d *Doubts) AddAll(others Doubts) {
	for _, raised := range others {
		d.Add(raised)
	}
}

// Bearing returns those that bear on any of some figures.
func (d Doubts) Bearing(figures Figures) Doubts {
	return slices.DeleteFunc(slices.Clone(d), func(raised RaisedDoubt) bool { return !raised.Figures.Has(figures) })
}

func compareDoubts(a, b RaisedDoubt) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Text, b.Text))
}
