package markdown

import "testing"

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"lookup_order costs $0.01": "lookup_order costs $0.01",
		"![x](https://a.test)":     `!\[x\](https\://a.test)`,
		"<b>*a* _b_ `c` | d":       "\\<b\\>\\*a\\* \\_b\\_ \\`c\\` \\| d",
		"www.a.test $x$ @team":     `www\.a.test \$x\$ @&#8288;team`,
	} {
		expectText(t, escape(text), want)
	}
	expectText(t, escapeLine("- item"), `\- item`)
	expectText(t, escapeLine("1. item"), `1\. item`)
	expectText(t, escapeLine("1.5k tokens"), "1.5k tokens")
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
