// Package samples holds made-up traces for the demo: files to open, and a
// simulated run to follow.
package samples

import "embed"

// FirstLook is the id of the trace that shows best what tracewalk is for: the one with a wrong answer.
const FirstLook = "9382cc710f0f1c6935d30d74e7edd867"

// Files holds the sample traces that README.md describes, and nothing else.
//
//go:embed *.json *.jsonl planner-critic
var Files embed.FS
