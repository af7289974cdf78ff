package receiver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"mime"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/tracewalk/tracewalk/ingest/format/otlp"
	"github.com/tracewalk/tracewalk/ingest/source/internal/serve"
)

const (
	protobufType = "application/x-protobuf"
	jsonType     = "application/json"
)

type httpServer struct {
	*http.Server
	in     *intake
	toGRPC *handover
}

func newHTTPServer(in *intake, toGRPC *handover) server {
	s := &httpServer{in: in, toGRPC: toGRPC}
	s.Server = &http.Server{
		Handler:           s,
		ReadHeaderTimeout: slowestHandshake,
		ReadTimeout:       slowestUpload,
		IdleTimeout:       10 * time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0), // it would write over the screen
	}
	return s
}

func (s *httpServer) stop() {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	_ = s.Shutdown(ctx) // what is left is closed next
	_ = s.Close()
}

// ServeHTTP answers in protobuf if the request was in protobuf, and otherwise in JSON.
func (s *httpServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http2Method {
		s.toGRPC.take(w)
		return
	}
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	answer, refused := s.export(w, r, mediaType)
	answerType := jsonType
	marshal := protojson.Marshal
	if mediaType == protobufType {
		answerType = protobufType
		marshal = proto.Marshal
	}
	w.Header().Set("Content-Type", answerType)
	if refused != nil {
		s.in.complain(refused)
		answer, _ = marshal(status.New(refused.code(), refused.cause).Proto())
		if refused.code() == codes.Unavailable {
			w.Header().Set("Retry-After", fmt.Sprint(retryDelay.Seconds()))
		}
		w.WriteHeader(refused.status)
	}
	_, _ = w.Write(answer) // a sender that has gone will try again
}

// export checks, reads and accepts a request, and returns the body of its answer.
func (s *httpServer) export(w http.ResponseWriter, r *http.Request, mediaType string) ([]byte, *refusal) {
	// Some SDKs put their own server's prefix before the path, as in /api/public/otel/v1/traces.
	i := slices.IndexFunc(signals, func(s signal) bool { return strings.HasSuffix(r.URL.Path, s.path) })
	switch {
	case serve.FromWebPage(r):
		return nil, &refusal{http.StatusForbidden, "tracewalk takes no requests from web pages"}
	case i < 0:
		return nil, &refusal{http.StatusNotFound, "OTLP goes to a path that ends in /v1/traces, /v1/logs or /v1/metrics"}
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return nil, &refusal{http.StatusMethodNotAllowed, "OTLP is sent with POST"}
	case mediaType != protobufType && mediaType != jsonType:
		return nil, &refusal{http.StatusUnsupportedMediaType, "the Content-Type must be " + protobufType + " or " + jsonType}
	case r.ContentLength > otlp.MaxRequest:
		return nil, tooLarge
	}
	upload := &upload{in: s.in}
	defer upload.release()
	limited := http.MaxBytesReader(w, r.Body, otlp.MaxRequest)
	if refused := upload.read(limited, r.Header.Get("Content-Encoding")); refused != nil {
		return nil, refused
	}
	syntax := signals[i].protobuf
	body := upload.body
	if syntax == nil {
		body = nil // this signal is dropped
	}
	if mediaType == jsonType {
		taken, refused := s.in.accept(r.Context(), jsonSyntax, body)
		return taken.json(signals[i]), refused
	}
	taken, refused := s.in.accept(r.Context(), syntax, body)
	return taken.protobuf(), refused
}

// upload collects a request's body, and counts its bytes in intake.inFlight as they arrive.
type upload struct {
	in   *intake
	body []byte
}

func (u *upload) Write(p []byte) (int, error) {
	switch {
	case len(u.body)+len(p) > otlp.MaxRequest:
		return 0, tooLarge
	case !u.in.inFlight.TryAcquire(int64(len(p))):
		return 0, overloaded
	}
	u.body = append(u.body, p...)
	return len(p), nil
}

func (u *upload) release() { u.in.inFlight.Release(int64(len(u.body))) }

// read decompresses a body into the upload.
func (u *upload) read(packed io.Reader, encoding string) *refusal {
	body, err := serve.Unpack(packed, encoding)
	if err == nil {
		defer body.Close()
		_, err = io.Copy(u, body)
	}
	var refused *refusal
	var limit *http.MaxBytesError
	switch {
	case err == nil, errors.Is(err, io.EOF): // EOF is an empty body that claims to be compressed
		return nil
	case errors.As(err, &refused):
		return refused
	case errors.Is(err, serve.ErrEncoding):
		return &refusal{http.StatusUnsupportedMediaType, err.Error()}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return overloaded // which is worth another try
	case errors.As(err, &limit), errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return tooLarge
	}
	return badRequest("the body is cut off, or not packed as its Content-Encoding says")
}
