package tui

import (
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	alertsKept = 200
	// minBannerTime is how long a banner stays despite keys, so that someone who is
	// typing still sees it.
	minBannerTime = 5 * time.Second
)

type alert struct {
	text string
	at   time.Time
}

// alerts is the alerts that have been raised.
type alerts struct {
	latest      []alert // at most alertsKept, the oldest first
	total       int
	bannerShows bool // the newest is in the footer
}

func (a *alerts) raise(text string, at time.Time) {
	a.latest = view.AppendBounded(a.latest, alert{text, at}, alertsKept)
	a.total++
	a.bannerShows = true
}

func (a *alerts) newest() alert { return a.latest[len(a.latest)-1] }

// handleKey takes the banner down on esc, or on any key once it has had its time.
// It reports whether that used the key up, which only esc is.
func (a *alerts) handleKey(msg tea.KeyPressMsg, now time.Time) bool {
	if !a.bannerShows {
		return false
	}
	isEsc := key.Matches(msg, keys.Back)
	if isEsc || now.Sub(a.newest().at) >= minBannerTime {
		a.bannerShows = false
	}
	return isEsc
}
