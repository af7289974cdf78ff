package field

import "testing"

func TestClassify(t *testing.T) {
	for _, c := range []struct {
		key, value string
		t          Type
		want       Class
	}{
		{"model", "claude-3-5-sonnet@20240620", Text, Safe},
		{"gen_ai.response.finish_reasons", `["stop","length"]`, JSON, Safe},
		{"retrieved_document_ids", `["doc-7","doc-9"]`, JSON, Safe},
		{"retrieval.documents.0.document.id", "doc-7", Text, Safe},
		{"retrieval.documents.0.document.score", "0.8", Number, Safe},
		{"session_duration_ms", "5400", Number, Safe},
		{"user_prompt_length", "54", Number, Safe},
		{"created_at", "1790000000", Number, Safe},
		{"top_k", "5", Number, Safe},
		{"cache_hit", "true", Bool, Safe},
		{"error.type", "TimeoutError", Text, Safe},
		{"db_query_ms", "12", Number, Safe},
		{"retry_count", "2", Number, Safe},
		{"meta.retries", "2", Number, Safe},
		{"step", "2", Number, Safe},
		{"gen_ai.request.temperature", "0.2", Number, Safe},
		{"gen_ai.request.max_tokens", "512", Number, Safe},
		{"http.response.status_code", "429", Number, Safe},
		{"cost_details.input", "0.002", Number, Safe},
		{"gen_ai.tool.call.id", "call_1", Text, Safe},
		{"x-request-id", "req_9", Text, Safe},

		{"user_id", "ab12345", Text, UserID},
		{"customer.id", "8812", Number, UserID},
		{"device_id", "f3a9", Text, UserID},

		{"national_id", "123-45-6789", Text, Other},
		{"wa_id", "447700900123", Text, Other},
		{"order_id", "4421", Number, Other},
		{"identity_document_id", "X123", Text, Other},
		{"prompt_token_ids", "[9906,1917]", JSON, Other},
		{"id", "123-45-6789", Text, Other},
		{"age", "47", Number, Other},
		{"income", "85000", Number, Other},
		{"total", "85000", Number, Other},
		{"metadata.total", "85000", Number, Other},
		{"balance_usd", "85000", Number, Other},
		{"credit_score", "710", Number, Other},
		{"children_count", "2", Number, Other},
		{"vitals.temperature", "39.1", Number, Other},
		{"diagnosed_at", "1790000000", Number, Other},
		{"hiv_positive", "true", Bool, Other},
		{"drug_test_passed", "false", Bool, Other},
		{"step", "447700900123", Number, Other},
		{InputDigestKey, "5 chars, hash 9f", Text, Other},
		{"name", "Somebody", Text, Other},
		{"parent", "Some Name", Text, Other},
		{"error", "no such order: 4421", Text, Other},
		{"error.type", "no such order", Text, Other},
		{"message", "4421", Number, Other},
		{"project", "shop", Text, Other},
		{"file_id", "/home/user/tax.pdf", Text, Other},
		{"peer_ids", `["192.0.2.7"]`, JSON, Other},
		{"retries", "my card ends 4421", Number, Other},
		{"contact", "14155550123", Number, Other},
		{"votes.Some Name", "3", Number, Other},
		{"calls.415-555-0123", "true", Bool, Other},
		{"hits.192.0.2.7", "3", Number, Other},
		{"user.is_diabetic", "true", Bool, Other},
		{"start_time", "the sun", Text, Other},

		{"full_prompt_text", "hello", Text, Content},
		{"scores.user@example.com", "1", Number, Content},
		{"seen.user@example.com", "true", Bool, Content},
		{"users.somebody.id", "u-1", Text, Content},
		{"user.age", "42", Number, Content},
		{"tool_args.amount", "250", Number, Content},
		{"tool_args.order_id", "A-4421", Text, Content},
		{"session_id", "zoë@exämple.com", Text, Content},
		{"peer", "192.0.2.7:443", Text, Content},
		{"phone", "5550123", Number, Content},
		{"api_key", "k", Text, Content},
	} {
		if got := Classify(c.key, c.value, c.t); got != c.want {
			t.Errorf("%s = %s is %v, want %v", c.key, c.value, got, c.want)
		}
	}
}

func TestMask(t *testing.T) {
	for id, want := range map[string]string{"ab12345": "ab***", "q": "q***", "q***": "q***", "žőx": "žő***", "": ""} {
		if got := Mask(id); got != want {
			t.Errorf("%q is masked as %q", id, got)
		}
	}
}
