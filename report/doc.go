// Package report says what each command prints. A command is a [document.Document],
// and knows nothing of the forms that draw it, which output.go lists.
//
// A command's blocks are in the file of its name, and its JSON and CSV in NAMErecords.go.
// The parts that the explorer shares are packages of their own:
//
//   - termtext makes text safe for a terminal, measures it and colours it.
//   - wording writes numbers, money, badges and sentences.
//   - chart draws bars and plots, and columns fits a table to a line.
//   - privacy decides which values may be shown and passed on.
//
// Text from a trace is never trusted. It passes through [termtext.Line] on its way to
// a terminal, and through the escaping of each other form.
package report
