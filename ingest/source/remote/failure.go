package remote

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"

	"github.com/valyala/fastjson"
)

const credentialsHint = `set TRACEWALK_TOKEN, or pass --header "Name: value"`

var (
	errNotFound = errors.New("not found (404)")
	errWebPage  = errors.New("the answer is a web page, not traces; if it is a login page, " + credentialsHint)
)

// explain rewords the failure of a request. Go's own error quotes the whole URL.
func explain(err error) error {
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

// check returns what is wrong with an answer, if anything.
func (c *client) check(a answer) error {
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
	case a.StatusCode == http.StatusNotFound:
		return fmt.Errorf("%w; check the address, and that the trace has not expired", errNotFound)
	}
	body, _ := io.ReadAll(io.LimitReader(a, 64<<10))
	if parsed, err := fastjson.ParseBytes(body); err == nil && c.complaint(parsed) != "" {
		return fmt.Errorf("the server answered %s: %s", status, c.complaint(parsed))
	}
	return fmt.Errorf("the server answered %s", status)
}

const sniffSize = 512

// isWebPage goes by the content, as servers label data and pages carelessly.
func isWebPage(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("<"))
}

// complaint returns the first error in an answer of Jaeger's, unless it repeats a secret.
func (c *client) complaint(answer *fastjson.Value) string {
	message := string(answer.GetStringBytes("errors", "0", "msg"))
	if c.repeatsSecret(message) {
		return "(its message repeats part of the request)"
	}
	return message[:min(len(message), 300)]
}

// shownSafely names an address that a server gave, as far as that repeats no secret.
func (c *client) shownSafely(address *url.URL) string {
	plain := url.URL{Scheme: address.Scheme, Host: address.Host}
	if path, _, _ := strings.Cut(address.Path, ";"); !c.repeatsSecret(path) { // a session id may follow
		plain.Path = path
	}
	return plain.String()
}

func (c *client) repeatsSecret(text string) bool {
	return slices.ContainsFunc(c.secrets(), func(secret string) bool { return secret != "" && strings.Contains(text, secret) })
}

func (c *client) secrets() (secrets []string) {
	password, _ := c.origin.User.Password()
	for _, values := range c.credentials {
		for _, value := range values {
			secrets = append(secrets, value[strings.LastIndexAny(value, " =")+1:], value)
		}
	}
	for _, values := range foreignTerms(c.origin.Query()) {
		secrets = append(secrets, values...)
	}
	return append(secrets, password)
}
