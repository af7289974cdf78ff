// Package sessions works out how the sessions of coding agents stand: what each is doing, how
// full its context is, and how much of their accounts' limits is used.
//
// A Board holds only what was recorded. What changes with the clock, such as a session's state,
// is asked of it with the present time, so that a screen can stay current without a new board.
//
//	board.go       gathers the sessions of a snapshot
//	state.go       what a session is doing
//	context.go     its context and its cache
//	limits.go      the limits that an agent recorded
//	window.go      Claude's spend in its five-hour window
//	statusline.go  what Claude Code tells the command of its status line
//	agents.go      each agent's short name, and the command that resumes a session
package sessions
