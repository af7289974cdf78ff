package receiver

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"
)

// listen opens a port on a host. For Loopback it opens both the IPv4 and the IPv6 address,
// since an SDK that dials localhost may reach either. Errors name flag as the way to choose another port.
func listen(host string, port int, flag string) ([]net.Listener, error) {
	if host != Loopback {
		listener, err := net.Listen("tcp", hostPort(host, port))
		if err != nil {
			return nil, listenError(err, host, port, flag)
		}
		return []net.Listener{listener}, nil
	}
	first, err := net.Listen("tcp", hostPort("127.0.0.1", port))
	if err != nil {
		return nil, listenError(err, host, port, flag)
	}
	second, err := net.Listen("tcp", hostPort("::1", portOf(first)))
	switch {
	case err == nil:
		return []net.Listener{first, second}, nil
	case isBusy(err):
		_ = first.Close()
		return nil, listenError(err, host, portOf(first), flag)
	}
	return []net.Listener{first}, nil // this machine has no IPv6
}

// windowsBusy is WSAEADDRINUSE, which syscall.EADDRINUSE does not match.
const windowsBusy = syscall.Errno(10048)

func isBusy(err error) bool { return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsBusy) }

func listenError(err error, host string, port int, flag string) error {
	if isBusy(err) {
		return fmt.Errorf("port %d is already in use, perhaps by a collector, Jaeger or another tracewalk; stop that, or choose another with %s", port, flag)
	}
	return fmt.Errorf("cannot listen on %s: %w; check --listen and %s", hostPort(host, port), errors.Unwrap(err), flag)
}

func hostPort(host string, port int) string { return net.JoinHostPort(host, strconv.Itoa(port)) }

func portOf(listener net.Listener) int {
	address, _ := listener.Addr().(*net.TCPAddr)
	return address.Port
}

func closeAll(listeners []net.Listener) {
	for _, listener := range listeners {
		_ = listener.Close() // its server may have closed it
	}
}
