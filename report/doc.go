// Package report turns what the model has worked out into text, JSON, CSV and
// Markdown, and holds the numbers, badges and sentences that the explorer shares.
//
// Text from a trace is never trusted. It passes through [Line] or [Lines] on its
// way to a terminal, and through the escaping of each other form.
package report
