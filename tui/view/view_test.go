package view_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
	"github.com/tracewalk/tracewalk/tui/view/viewtest"
)

func TestCursorStaysInTheListAndOnScreen(t *testing.T) {
	const rows, height = 100, 10
	for presses, want := range map[string]view.Cursor{
		"k":             {Row: 0, Top: 0},
		"pgdown":        {Row: 9, Top: 0},
		"pgdown j":      {Row: 10, Top: 1},
		"G j":           {Row: 99, Top: 90},
		"G pgup k":      {Row: 89, Top: 89},
		"G g":           {Row: 0, Top: 0},
		"j x enter esc": {Row: 1, Top: 0},
	} {
		var cursor view.Cursor
		for _, msg := range keys.Parse(presses) {
			cursor.Key(msg, rows, height)
		}
		if cursor != want {
			t.Errorf("%s: got %+v, want %+v", presses, cursor, want)
		}
	}
}

func TestCursorMoves(t *testing.T) {
	const rows, height, firstLine = 100, 10, 2
	mouse := func(m view.Mouse) func(*view.Cursor) {
		return func(c *view.Cursor) { c.Mouse(m, firstLine, rows, height) }
	}
	for _, c := range []struct {
		name string
		move func(*view.Cursor)
		want view.Cursor
	}{
		{"a near jump does not scroll", func(c *view.Cursor) { c.JumpTo(28, rows, height) }, view.Cursor{Row: 28, Top: 20}},
		{"a far jump is centred", func(c *view.Cursor) { c.JumpTo(60, rows, height) }, view.Cursor{Row: 60, Top: 55}},
		{"rows came above", func(c *view.Cursor) { c.MoveKeepingLine(26, rows, height) }, view.Cursor{Row: 26, Top: 25}},
		{"the list emptied", func(c *view.Cursor) { c.MoveTo(c.Row, 0, height) }, view.Cursor{}},
		{"a click", mouse(view.Mouse{Y: 5}), view.Cursor{Row: 23, Top: 20}},
		{"a click above the list", mouse(view.Mouse{Y: 1}), view.Cursor{Row: 21, Top: 20}},
		{"a click below the list", mouse(view.Mouse{Y: 12}), view.Cursor{Row: 21, Top: 20}},
		{"the wheel drags the cursor along", mouse(view.Mouse{Wheel: 3}), view.Cursor{Row: 23, Top: 23}},
	} {
		cursor := view.Cursor{Row: 21, Top: 20}
		c.move(&cursor)
		if cursor != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, cursor, c.want)
		}
	}
}

func TestListDrawsOnlyTheRowsOnScreen(t *testing.T) {
	for _, c := range []struct {
		top, rows int
		want      string
	}{
		{0, 2, "0,1,"},
		{0, 9, "0┃,1│,2│"},
		{3, 9, "3│,4┃,5│"},
		{6, 9, "6│,7│,8┃"},
	} {
		drawn := 0
		lines := view.List{Top: c.top, Rows: c.rows, Width: 2, Height: 3}.Render(theme.Plain(), func(row int) string {
			drawn++
			return strconv.Itoa(row)
		})
		if got := strings.Join(lines, ","); got != c.want || drawn > 3 {
			t.Errorf("from row %d of %d: got %q in %d calls, want %q", c.top, c.rows, got, drawn, c.want)
		}
	}
}

func TestFitColumnsSkipsOnlyWhatDoesNotFit(t *testing.T) {
	var got [3]int
	left := view.FitColumns(10,
		view.Want{Width: 6, Into: &got[0]}, view.Want{Width: 5, Into: &got[1]}, view.Want{Width: 3, Into: &got[2]})
	if got != [3]int{6, 0, 3} || left != 1 {
		t.Errorf("got %v with %d left", got, left)
	}
}

func TestLabelAt(t *testing.T) {
	for x, want := range map[int]int{-1: -1, 0: 0, 1: 0, 2: 1, 3: 1, 4: -1} {
		got, ok := view.LabelAt([]string{"名", "ab"}, x)
		if ok != (want >= 0) || ok && got != want {
			t.Errorf("cell %d: got %d, %v; want %d", x, got, ok, want)
		}
	}
}

func TestTaskDeliversOnlyWhatIsStillWanted(t *testing.T) {
	for steps, want := range map[string]string{
		"start start":        "1",
		"start queue queue":  "02",
		"start queue start":  "2",
		"start queue cancel": "",
		"queue":              "0",
		"start repeat":       "1",
	} {
		var env view.Env
		var task view.Task[int]
		starters := map[string]view.Starter[int]{"start": task.Start, "queue": task.Queue, "repeat": task.Repeat}
		got := ""
		for i, step := range strings.Fields(steps) {
			if step == "cancel" {
				task.Cancel()
				continue
			}
			starters[step](&env, func(context.Context) int { return i }, func(result int) { got += strconv.Itoa(result) })
		}
		viewtest.Finish(&env)
		if got != want || task.Busy() {
			t.Errorf("%s: delivered %q, want %q; busy: %v", steps, got, want, task.Busy())
		}
	}
}

func TestTaskDropsAResultThatArrivesAfterCancel(t *testing.T) {
	var env view.Env
	var task view.Task[int]
	task.Start(&env, func(context.Context) int { return 1 }, func(int) { t.Error("the result was delivered") })
	apply := env.TakeJobs()[0]()
	task.Cancel()
	apply()
}

func TestSlowPageScrollsAndIsWrittenOnceForEachWidth(t *testing.T) {
	env := viewtest.NewEnv(modeltest.Snapshot(), 40, 3)
	var widths []int
	page := view.NewSlowPage(env, "Title", func(_ context.Context, width int) []string {
		widths = append(widths, width)
		return []string{"one", "two", "three"}
	})
	d := viewtest.Open(t, env, page).Shows("Title", "1–2 of 3", "one", "two")
	d.Press("j j").Refresh().Shows("2–3 of 3", "two", "three")
	env.Width, env.Height = 30, 9
	d.Refresh().Shows("one", "three").Lacks(" of 3")
	if !slices.Equal(widths, []int{40, 30}) {
		t.Errorf("written for the widths %v", widths)
	}
}

func TestASearchHoldsKeysOnlyForAMoment(t *testing.T) {
	env := &view.Env{Now: modeltest.Epoch}
	search := view.NewSearch(env)
	if !search.HoldsKeys(env) {
		t.Error("a new search does not hold keys")
	}
	env.Now = env.Now.Add(time.Second)
	if search.HoldsKeys(env) {
		t.Error("a slow search still holds keys")
	}
}
