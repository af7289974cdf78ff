package query_test

import (
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query/querytest"
)

type span = modeltest.Span

var now = querytest.Now

func must[T any](value T, err error) T { return querytest.Must(value, err) }
