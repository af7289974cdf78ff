package receiver

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/tracewalk/tracewalk/ingest/format/otlp"
)

// grpcListener is the gRPC port. It answers a sender of OTLP/HTTP itself, since the gRPC
// server would only hang up, and nobody would learn why no spans come.
type grpcListener struct {
	net.Listener
	in       *intake
	httpPort int
}

func (l grpcListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	// The check waits for the sender, so it is left to the connection's own goroutine.
	buffered := bufio.NewReader(conn)
	check := sync.OnceValue(func() error { return l.refuseHTTP(conn, buffered) })
	return &checkedConn{Conn: conn, buffered: buffered, check: check}, nil
}

// refuseHTTP answers a connection that begins with a POST of HTTP/1, and returns the refusal.
func (l grpcListener) refuseHTTP(conn net.Conn, buffered *bufio.Reader) error {
	start, err := buffered.Peek(len(http.MethodPost))
	if err != nil || string(start) != http.MethodPost {
		return err
	}
	refused := badRequest("OTLP/HTTP was sent to the gRPC port; send it to port %d, or set OTEL_EXPORTER_OTLP_PROTOCOL=grpc", l.httpPort)
	l.in.complain(refused)
	if request, err := http.ReadRequest(buffered); err == nil {
		_, _ = io.CopyN(io.Discard, request.Body, otlp.MaxRequest) // or closing could cut off the answer
	}
	answer := http.Response{
		StatusCode: refused.status, ProtoMajor: 1, ProtoMinor: 1, Close: true,
		Body: io.NopCloser(strings.NewReader(refused.cause)), ContentLength: int64(len(refused.cause)),
	}
	_ = answer.Write(conn) // the sender may have gone
	return refused
}

// checkedConn runs a check before anything is read or written.
type checkedConn struct {
	net.Conn
	buffered *bufio.Reader
	check    func() error
}

func (c *checkedConn) Read(p []byte) (int, error) {
	if err := c.check(); err != nil {
		return 0, err
	}
	return c.buffered.Read(p)
}

func (c *checkedConn) Write(p []byte) (int, error) {
	if err := c.check(); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
