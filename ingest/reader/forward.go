package reader

import (
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
)

// Folder is an earlier name.
//
//go:fix inline
type Folder = Reducer

// Parser is an earlier name.
//
//go:fix inline
type Parser = jsontree.Parser

// MaxDepth is an earlier name.
//
//go:fix inline
const MaxDepth = jsontree.MaxDepth

// View is an earlier name.
//
//go:fix inline
func View(bytes []byte) string { return bytestring.View(bytes) }

// String is an earlier name.
//
//go:fix inline
func String(v *fastjson.Value, path ...string) string { return jsontree.String(v, path...) }

// First is an earlier name.
//
//go:fix inline
func First(v *fastjson.Value, keys ...string) *fastjson.Value { return jsontree.First(v, keys...) }

// AppendJSON is an earlier name.
//
//go:fix inline
func AppendJSON(dst []byte, v *fastjson.Value) []byte { return jsontree.Append(dst, v) }

// AppendQuoted is an earlier name.
//
//go:fix inline
func AppendQuoted(dst []byte, text string) []byte { return jsontree.AppendQuoted(dst, text) }

// Extent is an earlier name.
//
//go:fix inline
func Extent(text string) (int, error) { return jsontree.Extent(text) }

// IsLimit is an earlier name.
//
//go:fix inline
func IsLimit(err error) bool { return jsontree.IsLimit(err) }

// CheckLimits is an earlier name.
//
//go:fix inline
func CheckLimits(text string) error { return jsontree.CheckLimits(text) }

// MayBeCrowded is an earlier name.
//
//go:fix inline
func MayBeCrowded(text string) bool { return jsontree.MayHaveTooManyValues(text) }

// IsBlank is an earlier name.
//
//go:fix inline
func IsBlank(text string) bool { return scalar.IsBlank(text) }

// TypeOf is an earlier name.
//
//go:fix inline
func TypeOf(text string) field.Type { return scalar.TypeOf(text) }

// Count is an earlier name.
//
//go:fix inline
func Count(text string) (uint32, error) { return scalar.Count(text) }

// Number is an earlier name.
//
//go:fix inline
func Number(text string) (float64, bool) { return scalar.Number(text) }

// Duration is an earlier name.
//
//go:fix inline
func Duration(text string, unit time.Duration) (time.Duration, bool) {
	return scalar.Duration(text, unit)
}

// Attr is an earlier name.
//
//go:fix inline
func (s *Builder) Attr(key string, value Value) { s.Attribute(s.Key(key), value) }

// Field is an earlier name.
//
//go:fix inline
func (s *Builder) Field(key *Key, value Value) { s.Attribute(key, value) }

// JSON is an earlier name.
//
//go:fix inline
func (s *Builder) JSON(key string, v *fastjson.Value) { s.AttributeJSON(s.Key(key), v) }

// Member is an earlier name.
//
//go:fix inline
func (s *Builder) Member(m Member) { s.AttributeJSON(m.Key, m.Value) }

// Show is an earlier name.
//
//go:fix inline
func (s *Builder) Show(key *Key, value Value) { s.Detail(key.Text, value) }
