// Package samples holds made-up traces for the demo: files to open, and a
// simulated run to follow.
package samples

import "embed"

// Files holds the sample traces that README.md describes, and nothing else.
//
//go:embed *.json *.jsonl planner-critic
var Files embed.FS
