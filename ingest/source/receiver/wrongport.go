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
	buffered io.Reader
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

// handover is a listener for the connections that reach the HTTP port and turn out to be
// gRPC. Under run, a program is given one endpoint, whichever exporter its code has chosen.
type handover struct {
	address net.Addr
	conns   chan net.Conn
	closed  chan struct{}
	close   func()
}

func newHandover(address net.Addr) *handover {
	h := &handover{address: address, conns: make(chan net.Conn), closed: make(chan struct{})}
	h.close = sync.OnceFunc(func() { close(h.closed) })
	return h
}

// http2Method is what the HTTP server reads at the start of a gRPC connection.
const http2Method = "PRI"

// take hands over the connection of a request with http2Method.
func (h *handover) take(w http.ResponseWriter) {
	conn, rest, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	alreadyRead := strings.NewReader(http2Method + " * HTTP/2.0\r\n\r\n")
	fromStart := &checkedConn{Conn: conn, buffered: io.MultiReader(alreadyRead, rest), check: func() error { return nil }}
	select {
	case h.conns <- fromStart:
	case <-h.closed:
		_ = conn.Close()
	}
}

func (h *handover) Accept() (net.Conn, error) {
	select {
	case conn := <-h.conns:
		return conn, nil
	case <-h.closed:
		return nil, net.ErrClosed
	}
}

func (h *handover) Addr() net.Addr { return h.address }

func (h *handover) Close() error {
	h.close()
	return nil
}
