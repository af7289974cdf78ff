package remote

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

const (
	// maxPolled is the largest document that is fetched again to see if it has changed.
	maxPolled = 32 << 20
	// slowestPoll is the longest pause between polls of a document that does not change.
	slowestPoll = 30 * time.Second
	// idleDivisor makes the pause a tenth of the time for which the document has not changed.
	idleDivisor = 10
	megabyte    = 1e6
)

// document is what is known about the last copy of a URL's content.
type document struct {
	*reading
	conditions http.Header    // ask the server to send the content only if it has changed
	digest     *xxhash.Digest // notices the same content from a server that sends it anyway
	size       int64
	changed    time.Time // when the copy was read
}

// readDocument reads a URL's content and, when following, reads it again whenever it changes.
func readDocument(ctx context.Context, r *reading) error {
	r.setStatus("connecting")
	a, err := r.ask(ctx, r.address, nil, nil)
	if err != nil {
		return err
	}
	defer a.Body.Close()
	r.sink.Expect(max(a.ContentLength, 0))
	d := &document{reading: r, digest: xxhash.New()}
	if err := d.readCopy(a, a); err != nil {
		return err
	}
	if d.size <= maxPolled {
		r.poll(ctx, func() (time.Duration, error) {
			began := time.Now()
			err := d.refresh(ctx)
			// The longer a document has stayed the same, the less often it is polled.
			idleRest := min(time.Since(d.changed)/idleDivisor, slowestPoll)
			return max(polling.Rest(time.Since(began)), idleRest), err
		})
	}
	return nil
}

// readCopy reads a copy as a file of its own, so that only what is new in it counts.
func (d *document) readCopy(a answer, body io.Reader) error {
	d.digest.Reset()
	d.size = 0
	d.changed = time.Now()
	d.conditions = http.Header{}
	if tag := a.Header.Get("ETag"); tag != "" {
		d.conditions.Set("If-None-Match", tag)
	}
	stream := d.sink.Open(pipeline.Input{Name: d.name})
	if _, err := stream.ReadFile(io.TeeReader(body, d)); err != nil {
		return err
	}
	stream.Close()
	return nil
}

// Write follows the progress of a download.
func (d *document) Write(p []byte) (int, error) {
	d.size += int64(len(p))
	if d.size >= megabyte {
		d.setStatus(fmt.Sprintf("%d MB read", d.size/megabyte))
	}
	return d.digest.Write(p)
}

// refresh fetches the document again, and reads it if it differs from the last copy.
func (d *document) refresh(ctx context.Context) error {
	a, err := d.ask(ctx, d.address, d.conditions, nil)
	if err != nil {
		return err
	}
	defer a.Body.Close()
	body, err := readWhole(a)
	if err != nil {
		return err
	}
	if a.StatusCode == http.StatusNotModified || xxhash.Sum64(body) == d.digest.Sum64() {
		return nil
	}
	return d.readCopy(a, bytes.NewReader(body))
}

func readWhole(r io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, pipeline.MaxRecord+1))
	if len(body) > pipeline.MaxRecord {
		return nil, fmt.Errorf("the answer is larger than %d GiB, the most that tracewalk reads at once", pipeline.MaxRecord>>30)
	}
	return body, err
}
