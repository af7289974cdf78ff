package remote

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"syscall"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

const credentialsHint = `set TRACEWALK_TOKEN, or pass --header "Name: value"`

var (
	errNotFound    = errors.New("not found (404)")
	errNoSuchTrace = fmt.Errorf("%w; check the address, and that the trace has not expired", errNotFound)
	// errNoMatches is how Jaeger's API v3 answers a search that finds nothing.
	errNoMatches      = fmt.Errorf("%w; no trace matches", errNotFound)
	errNotImplemented = errors.New("the server answered 501 Not Implemented")
	errWebPage        = errors.New("the answer is a web page, not traces; if it is a login page, " + credentialsHint)
	errNotAPI         = errors.New("the answer is not the JSON that was expected")
)

// lacksAPI reports whether an error is how a server answers a request for an API that it does not have.
func lacksAPI(err error) bool {
	for _, cause := range [...]error{errNotFound, errNotImplemented, errWebPage, errNotAPI} {
		if errors.Is(err, cause) {
			return true
		}
	}
	return false
}

// requestError rewords the failure of a request. Go's own error quotes the whole URL.
func requestError(err error) error {
	var lookup *net.DNSError
	switch failure, _ := errors.AsType[*url.Error](err); {
	case errors.Is(err, syscall.ECONNREFUSED):
		return errors.New("connection refused; check that the server is running, and the port")
	case errors.As(err, &lookup):
		return fmt.Errorf("cannot find the host %s; check its name and your network", lookup.Name)
	case errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("the server does not speak https; try http://")
	case failure != nil:
		return failure.Err
	}
	return err
}

// checkAnswer returns what is wrong with an answer, if anything.
func (c *client) checkAnswer(a answer) error {
	status := fmt.Sprintf("%d %s", a.StatusCode, http.StatusText(a.StatusCode))
	switch denied := a.StatusCode == http.StatusUnauthorized || a.StatusCode == http.StatusForbidden; {
	case a.StatusCode == http.StatusNotModified:
		return nil
	case a.StatusCode/100 == 2:
		head, _ := a.Peek(sniffSize)
		if isWebPage(head) {
			return errWebPage
		}
		return nil
	case denied && !c.isOrigin(a.Request.URL):
		return fmt.Errorf("it redirects to %s, which denies access (%s); credentials are not sent on to another server", a.Request.URL.Host, status)
	case denied && len(c.credentials) > 0:
		return fmt.Errorf("access denied (%s) with the credentials given; they may have expired, or lack the right to read traces", status)
	case denied:
		return fmt.Errorf("access denied (%s); %s", status, credentialsHint)
	case a.StatusCode == http.StatusNotImplemented:
		return errNotImplemented
	}
	body, _ := io.ReadAll(io.LimitReader(a, maxErrorBody))
	parsed, _ := fastjson.ParseBytes(body)
	switch message := c.errorMessage(parsed); {
	case a.StatusCode == http.StatusNotFound && parsed.Exists("error", "httpCode"):
		return errNoMatches
	case a.StatusCode == http.StatusNotFound:
		return errNoSuchTrace
	case message != "":
		return fmt.Errorf("the server answered %s: %s", status, message)
	}
	return fmt.Errorf("the server answered %s", status)
}

const (
	sniffSize       = 512      // the bytes that are looked at to recognise a web page
	maxErrorBody    = 64 << 10 // the bytes of a failed answer that are searched for its message
	maxErrorMessage = 300      // the bytes of that message that are shown
)

// isWebPage goes by the content, as servers label data and pages carelessly.
func isWebPage(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("<"))
}

// errorMessage returns the error in a backend's answer, which may be nil, unless it repeats a secret.
func (c *client) errorMessage(answer *fastjson.Value) string {
	message := cmp.Or(jsontree.String(answer, "errors", "0", "msg"), jsontree.String(answer, "error", "message"),
		jsontree.String(answer, "message"), jsontree.String(answer, "detail"))
	if c.repeatsSecret(message) {
		return "(its message repeats part of the request)"
	}
	return message[:min(len(message), maxErrorMessage)]
}
