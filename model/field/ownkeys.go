package field

// The attributes in which a redacted copy or a recording keeps what it would otherwise lose.
// Users have stored them, so none may ever change.
const (
	// OwnPrefix begins each of these keys.
	OwnPrefix = "tracewalk."

	// InputDigestKey and ResultDigestKey hold the size and keyed hash of a tool's input and result.
	InputDigestKey  = OwnPrefix + "input_digest"
	ResultDigestKey = OwnPrefix + "result_digest"

	// SpanDoubtsKey holds the doubts about its span, and InputDoubtsKey those about the input
	// that was copied.
	SpanDoubtsKey  = OwnPrefix + "doubts"
	InputDoubtsKey = OwnPrefix + "input_doubts"

	// NewIDKey marks a flat line that has lost something by which its original is known.
	NewIDKey = OwnPrefix + "new_id"
)
