package opencode

import "github.com/tracewalk/tracewalk/ingest/source/opencodedb"

// Database is an earlier name.
var Database = opencodedb.Opener(Export)
