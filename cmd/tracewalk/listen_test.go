package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

// listener is the real program, receiving on a port of loopback.
type listener struct {
	*exec.Cmd
	address     string
	out, errors strings.Builder
}

func listenWith(t *testing.T, home string, flags ...string) *listener {
	if runtime.GOOS == "windows" {
		t.Skip("it sends signals")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l := &listener{address: free.Addr().String()}
	_ = free.Close()
	port := strings.TrimPrefix(l.address, "127.0.0.1:")
	l.Cmd = exec.CommandContext(t.Context(), "tracewalk", append([]string{"tail", "--json", "--listen", "--grpc-port=0", "--http-port=" + port}, flags...)...)
	l.Env, l.Stdout, l.Stderr = []string{"HOME=" + home}, &l.out, &l.errors
	if err := l.Start(); err != nil {
		t.Fatal(err)
	}
	return l
}

// send posts calls of ten tokens each, the moment that the port opens.
func (l *listener) send(t *testing.T, first, count int) {
	var spans []string
	for id := first; id < first+count; id++ {
		spans = append(spans, fmt.Sprintf(`{"traceId":%q,"spanId":%q,"name":"chat","attributes":[{"key":"input_tokens","value":{"intValue":10}},`+
			`{"key":"prompt","value":{"stringValue":%q}}]}`, plantedTrace, plantedID(id), marker))
	}
	body := `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Join(spans, ",") + `]}]}]}`
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(200 * time.Microsecond) {
		response, err := http.Post("http://"+l.address+"/v1/traces", "application/json", strings.NewReader(body))
		if err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return
		}
		if err == nil || time.Now().After(deadline) {
			t.Fatal(response, err)
		}
	}
}

func (l *listener) end(signal os.Signal) {
	_ = l.Process.Signal(signal)
	_ = l.Wait() // a kill is an error
}

func TestListenPrintsEveryCallAndNamesItsRecording(t *testing.T) {
	home := t.TempDir()
	l := listenWith(t, home, "--content")
	l.send(t, 1, 30)
	l.end(os.Interrupt)
	paths, _ := filepath.Glob(filepath.Join(home, ".local/state/tracewalk/*.jsonl"))
	if len(paths) != 1 || !strings.Contains(l.errors.String(), "recorded, without content, to "+paths[0]) {
		t.Fatalf("recorded to %v, and said %s", paths, &l.errors)
	}
	kept, _ := os.ReadFile(paths[0])
	expectNoMarker(t, "the recording", string(kept))
	if lines := strings.Count(l.out.String(), "\n"); lines != 30 {
		t.Errorf("printed %d of 30 calls", lines)
	}
}

func TestWhatIsAcknowledgedSurvivesAKill(t *testing.T) {
	home := t.TempDir()
	path := filepath.Join(home, "kept.jsonl")
	for life := range 2 {
		l := listenWith(t, home, "--record", path, "--record-content")
		for request := range 20 {
			l.send(t, 1+100*life+5*request, 5)
		}
		l.end(os.Kill)
	}
	kept, _ := os.ReadFile(path)
	if got := ingesttest.Paths(t, path).Snapshot.Totals(); got.Traces != 1 || got.Input != 2000 || !strings.Contains(string(kept), marker) {
		t.Errorf("reopened as %+v", got)
	}
}

func TestRecordOffLeavesNothing(t *testing.T) {
	home := t.TempDir()
	l := listenWith(t, home, "--record", "off")
	l.send(t, 1, 1)
	l.end(os.Interrupt)
	if entries, _ := os.ReadDir(home); len(entries) > 0 || l.out.Len() == 0 {
		t.Errorf("left %v, and printed %q", entries, &l.out)
	}
}
