// Package serve has what the sources that listen on a port have in common: opening the
// port, telling a web page's request from a program's, and decompressing a body.
package serve

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"
)

// Loopback stands for both loopback addresses, since a program that dials localhost may reach either.
const Loopback = "localhost"

// Port is an open port, with a listener for each of its addresses.
type Port []net.Listener

// Listen opens a port on a host. A number of 0 is any free port. Errors name flag as the
// way to choose another.
func Listen(host string, number int, flag string) (Port, error) {
	port, err := listen(host, number)
	// A port that was picked as free for IPv4 may be taken for IPv6.
	for tries := 0; number == 0 && isBusy(err) && tries < 10; tries++ {
		port, err = listen(host, number)
	}
	switch {
	case isBusy(err):
		return nil, fmt.Errorf("port %d is already in use, perhaps by a server or another tracewalk; stop that, or choose another with %s", number, flag)
	case err != nil:
		return nil, fmt.Errorf("cannot listen on %s: %w; check the host and %s", HostPort(host, number), errors.Unwrap(err), flag)
	}
	return port, nil
}

func listen(host string, number int) (Port, error) {
	if host != Loopback {
		listener, err := net.Listen("tcp", HostPort(host, number))
		return Port{listener}, err
	}
	first, err := net.Listen("tcp", HostPort("127.0.0.1", number))
	if err != nil {
		return nil, err
	}
	port := Port{first}
	second, err := net.Listen("tcp", HostPort("::1", port.Number()))
	switch {
	case err == nil:
		return append(port, second), nil
	case isBusy(err):
		port.Close()
		return nil, err
	}
	return port, nil // this machine has no IPv6
}

// windowsBusy is WSAEADDRINUSE, which syscall.EADDRINUSE does not match.
const windowsBusy = syscall.Errno(10048)

func isBusy(err error) bool { return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsBusy) }

// HostPort joins a host and a port number into an address.
func HostPort(host string, number int) string { return net.JoinHostPort(host, strconv.Itoa(number)) }

// Address returns the first of the addresses that the port is open on.
func (p Port) Address() *net.TCPAddr {
	address, _ := p[0].Addr().(*net.TCPAddr)
	return address
}

// Number returns the port's number.
func (p Port) Number() int { return p.Address().Port }

// Close frees the port. It may be called again.
func (p Port) Close() {
	for _, listener := range p {
		_ = listener.Close() // its server may have closed it
	}
}
