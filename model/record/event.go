package record

// The names of the events with which a coding agent's turn records what entered it
// midway. Each has the message as its input.
const (
	// PromptEvent is a prompt that the user typed while the agent worked. If a turn has all
	// of its prompts as its own input, such events have no message, and only give their times.
	PromptEvent = "prompt"
	// SummaryEvent is the summary that took the place of the history.
	SummaryEvent = "history summarised"
)

// LimitEvent is a reading of one of the rate limits of a coding agent's account. It has these keys.
const (
	LimitEvent      = "rate_limit"
	LimitNameKey    = "limit_name"     // absent for the limits of the whole account
	LimitUsedKey    = "used_percent"   // from 0 to 100
	LimitMinutesKey = "window_minutes" // the length of its window
	LimitResetKey   = "resets_at"      // Unix seconds
)
