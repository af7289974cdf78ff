// Package privacy decides which of a trace's values a reader gets. More is shown on the
// user's own screen than is passed on in a file or the clipboard, and the user may let
// through some keys or everything. model/field says how private each key is.
package privacy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/stats"
)

// Policy decides which values show and which are passed on. The zero value is the safe default.
type Policy struct {
	Content bool     // lets everything through
	Keep    []string // keys to let through, each with what is nested under it
}

// Keeps reports whether the user let this key through: "prompt" keeps "prompt",
// "attributes.prompt" and "prompt.0.text", but not "other.prompt".
func (p Policy) Keeps(key string) bool {
	return p.Content || slices.ContainsFunc(p.Keep, func(kept string) bool {
		return isUnder(key, kept) || isUnder(strings.TrimPrefix(key, "attributes."), kept)
	})
}

// Mask returns what decides on the names, ids and models that are passed on. It is nil if
// they all pass.
func (p Policy) Mask() *record.Mask {
	if p.Content {
		return nil
	}
	mask := new(record.Mask)
	for _, key := range p.Keep {
		mask.Keep(field.Lookup(key).Meaning)
	}
	if p.Keeps("title") {
		mask.Keep(field.Title)
	}
	return mask
}

// Shown returns a value as it appears on screen and in plain text, or false if it
// is hidden. The value has yet to go through termtext.Line.
func (p Policy) Shown(a record.Attribute) (string, bool) { return p.Under(a.Key).allow(a, true) }

// PassedOn returns a value as it appears in JSON, CSV, Markdown, the clipboard and
// recordings, or false if it is left out.
func (p Policy) PassedOn(a record.Attribute) (string, bool) { return p.Under(a.Key).PassedOn(a) }

// KeyPolicy is a Policy as it applies to the values under one key.
type KeyPolicy struct {
	kept   bool
	traits *field.Traits
}

// Under returns what applies to one key, for a caller that has many values to judge.
func (p Policy) Under(key string) KeyPolicy {
	return KeyPolicy{kept: p.Keeps(key), traits: field.TraitsOf(key)}
}

// PassedOn is Policy.PassedOn for an attribute with that key.
func (k KeyPolicy) PassedOn(a record.Attribute) (string, bool) { return k.allow(a, false) }

func (k KeyPolicy) allow(a record.Attribute, onScreen bool) (string, bool) {
	if k.kept {
		return a.Value, true
	}
	switch class := k.traits.Classify(a.Value, a.Type); {
	case class == field.UserID:
		return field.Mask(a.Value), true
	case class == field.Safe && !onScreen && a.Type != field.Number:
		return field.MaskName(a.Value), true
	case class == field.Safe, class == field.Other && onScreen:
		return a.Value, true
	}
	return "", false
}

// isUnder reports whether a dotted key is parent, or lies inside it, in any letter case.
func isUnder(key, parent string) bool {
	if len(key) < len(parent) || !strings.EqualFold(key[:len(parent)], parent) {
		return false
	}
	return len(key) == len(parent) || key[len(parent)] == '.'
}

// User returns a span's user id, masked unless the user let it through.
func (p Policy) User(id string) string {
	namesUser := func(key string) bool { return field.Lookup(key).Meaning == field.User }
	if p.Content || slices.ContainsFunc(p.Keep, namesUser) {
		return id
	}
	return field.Mask(id)
}

// GroupValues returns a group's value for each key, with user ids masked unless
// they were let through. They have yet to go through termtext.Line.
func (p Policy) GroupValues(by stats.Grouping, g *stats.Group) []string {
	keys := by.Keys()
	texts := make([]string, len(g.Values))
	for i, value := range g.Values {
		texts[i] = value.String()
		if value.Class != field.UserID {
			continue
		}
		isUnmaskedUser := keys[i] == "user" && p.User(value.Text) == value.Text
		if isUnmaskedUser || p.Keeps(keys[i]) {
			texts[i] = cmp.Or(value.Text, query.None)
		}
	}
	return texts
}

// GroupKey joins GroupValues, as in "planner / llama3.2".
func (p Policy) GroupKey(by stats.Grouping, g *stats.Group) string {
	return strings.Join(p.GroupValues(by, g), " / ")
}
