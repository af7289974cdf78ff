package csv

import "testing"

func TestAFormulaStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+cmd": "'+cmd", "@SUM(A1)": "'@SUM(A1)", "-2+3": "'-2+3", "\t=x": "' =x", "-Inf": "'-Inf",
		"-0.5": "-0.5", "a=b": "a=b", "": "",
	} {
		expectText(t, escape(text), want)
	}
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
