package record

// BlockTester is a ContentReader that can look at a block's bytes without decoding them.
type BlockTester interface {
	// Passes returns what a test makes of a block's bytes, and true if they cannot be read.
	Passes(block uint32, test func(raw string) bool) bool
}

// MadeUpWords are the words that a format may put in a span's details although its file
// does not spell them: the names of its events, and the JSON around a message.
const MadeUpWords = "interrupted retry link " + PromptEvent + " " + SummaryEvent + " " + LimitEvent + " " + LimitResetKey +
	" true false null role content user assistant thinking reasoning"
