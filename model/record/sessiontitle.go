package record

// SessionTitle is what a coding agent's log calls a session. Like a span's title, it shows
// on screen but is never safe to pass on.
type SessionTitle struct {
	Given     string // by the user
	Generated string // by the agent
}
