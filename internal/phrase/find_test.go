package phrase

import "testing"

func TestExcerpt(t *testing.T) {
	for text, want := range map[string]string{
		"Not 114 days, but **14**\n DAYS after it arrives at your door": "…but **|14** DAYS| after it…",
		`{"a":"14\u00a0days"}`: `{"a":"|14\u00a0days|"}`,
		"114 days":             "1|14 days|",
	} {
		e, _ := New("14 days").Excerpt(text, 10)
		if got := e.Before + "|" + e.Match + "|" + e.After; got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestSieve(t *testing.T) {
	sieve := New(`said "Deadline": 4096`).Sieve("")
	if !sieve.Passes(`said ""DEADLINE"":`) || sieve.Passes("said 4096") || sieve.Passes("deadline") {
		t.Error("the sieve does not go by the words")
	}
	if sieve := New("Привет, мир").Sieve(""); !sieve.Passes(`\u043c\u0438\u0440 ПРИВЕТ`) || sieve.Passes("привет") {
		t.Error("the sieve does not go by words outside ASCII")
	}
	if New("4096 deadbeef retry").Sieve("retrying") != nil {
		t.Error("the sieve goes by a word that a file need not spell")
	}
}
