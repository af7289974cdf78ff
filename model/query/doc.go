// Package query asks questions of a snapshot. A Filter narrows a Selection of
// spans; Summarise groups a selection and Chart draws its shapes as numbers; a
// Rule says what must hold, once (Rule.Check) or as data arrives (Watcher).
package query
