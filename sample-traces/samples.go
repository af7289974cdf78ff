// Package samples holds made-up traces for the demo: files to open, and a
// simulated run to follow.
package samples

import "embed"

// FirstLook is the id of the trace that shows best what tracewalk is for.
const FirstLook = "87751d4ca8501e2c44dcda6a797d76de"

// Files holds the sample traces that README.md describes, and nothing else.
//
//go:embed *.json *.jsonl planner-critic
var Files embed.FS
