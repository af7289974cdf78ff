package stats

import "github.com/tracewalk/tracewalk/model/query"

// None has moved to query.
//
//go:fix inline
const None = query.None
