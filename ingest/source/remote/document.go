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
	// slowestPoll is how rare the looks at an unchanging document become.
	slowestPoll = 30 * time.Second
)

// document is what is known about the last copy of a URL's content.
type document struct {
	*reading
	conditions http.Header
	digest     *xxhash.Digest
	size       int64
	changed    time.Time
}

func readDocument(ctx context.Context, r *reading) error {
	r.status("connecting")
	a, err := r.get(ctx, r.address, nil)
	if err != nil {
		return err
	}
	defer a.Body.Close()
	r.sink.Expect(max(a.ContentLength, 0))
	d := &document{reading: r, digest: xxhash.New()}
	if err := d.take(a, a); err != nil {
		return err
	}
	if d.size <= maxPolled {
		r.poll(ctx, func() (time.Duration, error) {
			began := time.Now()
			err := d.refresh(ctx)
			return max(restFactor*time.Since(began), min(time.Since(d.changed)/restFactor, slowestPoll)), err
		})
	}
	return nil
}

// take reads a copy as a file of its own, so that only what is new in it counts.
func (d *document) take(a answer, body io.Reader) error {
	d.digest.Reset()
	d.size, d.changed, d.conditions = 0, time.Now(), http.Header{}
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
	if d.size += int64(len(p)); d.size >= 1e6 {
		d.status(fmt.Sprintf("%d MB read", d.size/1e6))
	}
	return d.digest.Write(p)
}

func (d *document) refresh(ctx context.Context) error {
	a, err := d.get(ctx, d.address, d.conditions)
	if err != nil {
		return err
	}
	defer a.Body.Close()
	body, err := readWhole(a)
	if err != nil || a.StatusCode == http.StatusNotModified || xxhash.Sum64(body) == d.digest.Sum64() {
		return err
	}
	return d.take(a, bytes.NewReader(body))
}

func readWhole(r io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, pipeline.MaxRecord+1))
	if len(body) > pipeline.MaxRecord {
		return nil, fmt.Errorf("the answer is larger than %d GiB, the most that tracewalk reads at once", pipeline.MaxRecord>>30)
	}
	return body, err
}
