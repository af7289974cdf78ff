package tui

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/tui/view"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

// screen is a headless explorer with assertions.
type screen struct {
	*Headless
	t *testing.T
}

func open(t *testing.T, snapshot *model.Snapshot, width, height int) screen {
	s := screen{NewHeadless(Options{Inputs: []string{"input"}}, width, height, modeltest.Epoch.Add(time.Minute)), t}
	s.receive(snapshot)
	return s
}

func openWorked(t *testing.T) screen {
	return open(t, ingesttest.Paths(t, "testdata/support-request.jsonl").Snapshot, 80, 24)
}

func (s screen) receive(snapshot *model.Snapshot) {
	s.Send(Update{Status: view.Status{Snapshot: snapshot, Loaded: true, Following: true}})
}

func (s screen) press(keys string) screen {
	s.Press(keys)
	return s
}

func (s screen) shows(texts ...string) screen {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.Text(), text) {
			s.t.Fatalf("the screen lacks %q:\n%s", text, s.Text())
		}
	}
	return s
}

func (s screen) lacks(texts ...string) screen {
	s.t.Helper()
	for _, text := range texts {
		if strings.Contains(s.Text(), text) {
			s.t.Fatalf("the screen has %q:\n%s", text, s.Text())
		}
	}
	return s
}

// at checks the span that the detail pane is about.
func (s screen) at(id string) screen {
	s.t.Helper()
	return s.shows(" span " + id + " ─")
}

// cursor returns the number and the text of the line that has the cursor.
func (s screen) cursor() (int, string) {
	for number, line := range strings.Split(s.Text(), "\n") {
		if strings.HasPrefix(line, "▶") {
			return number, line
		}
	}
	return -1, ""
}

func (s screen) on(text string) screen {
	s.t.Helper()
	if _, line := s.cursor(); !strings.Contains(line, text) {
		s.t.Fatalf("the cursor is not on %q:\n%s", text, s.Text())
	}
	return s
}

// inOrder checks that texts appear one after another.
func (s screen) inOrder(texts ...string) screen {
	s.t.Helper()
	pattern := "(?s)"
	for _, text := range texts {
		pattern += regexp.QuoteMeta(text) + ".*"
	}
	if !regexp.MustCompile(pattern).MatchString(s.Text()) {
		s.t.Fatalf("the screen lacks %q in that order:\n%s", texts, s.Text())
	}
	return s
}
