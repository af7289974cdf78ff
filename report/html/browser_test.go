package html_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/privacy"
)

// whyPage returns the page about a chain of spans, the last of which fails, and a call with markup in its text.
func whyPage(t *testing.T, depth int) string {
	var input strings.Builder
	for i := 1; i <= depth; i++ {
		fmt.Fprintf(&input, `{"trace_id":"t","span_id":"s%d","parent_id":"s%d","name":"step <b>%[1]d","start":%[3]d,"end":1800000000,"success":%t}`+"\n",
			i, i-1, 1790000000+i, i < depth)
	}
	fmt.Fprintf(&input, `{"trace_id":"t","span_id":"s0","model":"gpt-4o","input_tokens":9,"start":1790000000,"end":1800000000,`+
		`"prompt":"<script>document.title='ran'</script><img src=x>","completion":"%s"}`, strings.Repeat("unbroken", 200))
	update := ingest.Load(t.Context(), pipeline.Options{Details: true}, pipeline.Pipe("input", strings.NewReader(input.String())))
	set, err := analysis.NewSet(t.Context(), update.Snapshot.ByTime())
	if err != nil {
		t.Fatal(err)
	}
	var page bytes.Buffer
	out := report.Output{Writer: &page, Form: report.HTML, Privacy: privacy.Policy{Content: true}}
	if err := report.Why(t.Context(), out, report.Inquiry{Set: set}); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestAHugeTreeKeepsItsProblemAndSaysWhatItLeftOut(t *testing.T) {
	page := whyPage(t, 4000)
	_, tree, _ := strings.Cut(page, `<div class="tree`)
	if !strings.Contains(tree, "step &lt;b&gt;4000") || !strings.Contains(tree, "1,000 more spans") {
		t.Error("the failed span or the count of the others is missing")
	}
}

// inspector shows the page at a phone's width, and writes down what the browser made of it.
const inspector = `<!doctype html><body><iframe src="page.html" width="360" height="700" onload="
	const page = this.contentDocument, rows = () => [...page.querySelectorAll('.row:not(.titles)')].filter(row => row.checkVisibility()).length;
	const unfolded = rows();
	page.querySelector('.tree summary').click();
	document.body.textContent = JSON.stringify({
		foreign: page.querySelectorAll('script, img, link, main b').length, title: page.title,
		overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth, unfolded, folded: rows()});
"></iframe>`

func TestThePageInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH, so the page is not tried in a browser")
	}
	folder := t.TempDir()
	for name, text := range map[string]string{"page.html": whyPage(t, 30), "inspector.html": inspector} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	arguments := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--allow-file-access-from-files", "--user-data-dir=" + filepath.Join(folder, "profile"), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox") // without which it refuses to run as root
	}
	browser := exec.CommandContext(t.Context(), chromium, append(arguments, "file://"+filepath.Join(folder, "inspector.html"))...)
	browser.Env = []string{"HOME=" + folder, "PATH=" + os.Getenv("PATH")}
	seen, err := browser.Output()
	const want = `{"foreign":0,"title":"tracewalk report","overflows":false,"unfolded":31,"folded":1}`
	if err != nil || !strings.Contains(string(seen), want) {
		t.Errorf("the browser saw %s (%v)", seen, err)
	}
}
