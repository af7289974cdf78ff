package stats_test

import (
	"time"

	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query/querytest"
)

type span = modeltest.Span

const (
	ms  = time.Millisecond
	sec = time.Second
)

var now = querytest.Now

func must[T any](value T, err error) T { return querytest.Must(value, err) }
