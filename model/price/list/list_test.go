package list

import (
	"strings"
	"testing"
	"time"
)

func TestBuiltInListIsSound(t *testing.T) {
	if err := BuiltIn().check(); err != nil {
		t.Error(err)
	}
	if models := len(BuiltIn().Models()); models < 1000 {
		t.Errorf("only %d models", models)
	}
}

const acme = "provider\tacme\tabsent\nurls\nnames\nmodels\n"

func TestOpenRefusesAChangedText(t *testing.T) {
	date := time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC)
	text, err := Build("a list", date, acme+"m\t"+`{"rates":[{"mtok":[1]}]}`+"\t=m\n")
	if err != nil {
		t.Fatal(err)
	}
	l, err := Open(text)
	if err != nil || l.Name != "a list" || !l.Date.Equal(date) {
		t.Fatalf("got %+v, %v", l, err)
	}
	for name, want := range map[string]bool{"m": true, "other": false} {
		if _, found := l.ProviderNamed("acme").Find(name); found != want {
			t.Errorf("%s: found = %v", name, found)
		}
	}
	for _, changed := range []string{"", text[:len(text)-3], strings.Replace(text, "[1]", "[2]", 1), strings.Replace(text, layout, "0", 1)} {
		if _, err := Open(changed); err == nil {
			t.Errorf("opened %q", changed)
		}
	}
}

func TestBuildRefusesUnsoundModels(t *testing.T) {
	for line, want := range map[string]string{
		`{"rates":[{"mtok":[1]}]}` + "\t~(":                             "missing closing",
		`{"rates":[{"mtok":[1]}]}` + "\t=a & ":                          "condition",
		`{"rates":[{"mtok":[1]}]}`:                                      "no rule",
		`{"rates":[]}` + "\t=m":                                         "no standard rates",
		`{"rates":[{"above":5,"mtok":[1]}]}` + "\t=m":                   "no standard rates",
		`{"rates":[{"mtok":[-1]}]}` + "\t=m":                            "negative or absurd",
		`{"rates":[{"mtok":[1]}],"tiers":{"f":[{"web":1e9}]}}` + "\t=m": "negative or absurd",
	} {
		if _, err := Build("a list", time.Now(), acme+"m\t"+line+"\n"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", line, err, want)
		}
	}
}

func TestInForce(t *testing.T) {
	const hour, day = 3600, 24 * 3600
	rates := Schedule{{}, {Above: 100}, {Since: 10 * day}, {Daily: &Window{From: 23 * hour, Until: hour}}}
	for _, test := range []struct {
		seconds int64
		input   uint32
		want    int
	}{
		{2 * hour, 100, 0},
		{2 * hour, 101, 1},
		{10*day + 2*hour, 101, 2},
		{23*hour - 1, 0, 0},
		{23 * hour, 0, 3},
		{day + hour - 1, 0, 3},
		{day + hour, 0, 0},
	} {
		if got := rates.InForce(test.seconds*1e9, test.input); got != &rates[test.want] {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}
