package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

const maxRedirects = 10

var (
	errDowngrade = errors.New("it redirects from https to plain http, which tracewalk does not follow")
	errElsewhere = errors.New("tracewalk asks only the server that you name")
)

// credentialsFor returns the headers to send to origin. The Authorization header is the first
// of: one given as a header, the user and password of the address, and the token.
func credentialsFor(origin *url.URL, options Options) (http.Header, error) {
	credentials := http.Header{}
	for _, header := range options.Headers {
		name, value, found := strings.Cut(header, ":")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New(`--header takes one line such as "Authorization: Bearer TOKEN"`)
		}
		credentials.Add(name, strings.TrimSpace(value))
	}
	if credentials.Get("Authorization") != "" {
		return credentials, nil
	}
	switch token := strings.TrimSpace(options.Token); {
	case origin.User != nil:
		password, _ := origin.User.Password()
		request := http.Request{Header: credentials}
		request.SetBasicAuth(origin.User.Username(), password)
	case !httpguts.ValidHeaderFieldValue(token):
		return nil, errors.New("TRACEWALK_TOKEN must be one line")
	case token != "":
		credentials.Set("Authorization", "Bearer "+strings.TrimPrefix(token, "Bearer "))
	}
	return credentials, nil
}

// checkRedirect allows only a redirect to the same host and port, or from http to https on
// the same host. The credentials go along only while every address so far is the origin's.
func (c *client) checkRedirect(next *http.Request, via []*http.Request) error {
	last := via[len(via)-1].URL
	sameHost := strings.EqualFold(next.URL.Hostname(), last.Hostname())
	samePort := portOf(next.URL) == portOf(last)
	upgrade := last.Scheme == "http" && next.URL.Scheme == "https"
	sameServer := sameHost && (samePort || upgrade)
	switch {
	case len(via) >= maxRedirects:
		return errors.New("it redirects in a circle, as a login may; " + credentialsHint)
	case last.Scheme == "https" && next.URL.Scheme != "https":
		return errDowngrade
	case !sameServer:
		return fmt.Errorf("it redirects to %s, and %w; open that address instead or, if it is a login page, %s",
			c.shownSafely(next.URL), errElsewhere, credentialsHint)
	}
	next.Header.Del("Referer") // it would repeat the query
	trusted := c.isOrigin(next.URL)
	for _, earlier := range via {
		trusted = trusted && c.isOrigin(earlier.URL)
	}
	for name, values := range c.credentials {
		next.Header.Del(name)
		if trusted {
			next.Header[name] = values
		}
	}
	return nil
}

// isOrigin reports whether an address of the host has the port that the user gave. It also
// accepts the step from http up to https on the default ports.
func (c *client) isOrigin(address *url.URL) bool {
	defaultUpgrade := portOf(c.origin) == defaultPorts["http"] && address.Scheme == "https" && portOf(address) == defaultPorts["https"]
	return portOf(address) == portOf(c.origin) || defaultUpgrade
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func portOf(address *url.URL) string { return cmp.Or(address.Port(), defaultPorts[address.Scheme]) }

// shownSafely names an address that a server gave, as far as that repeats no secret.
func (c *client) shownSafely(address *url.URL) string {
	plain := url.URL{Scheme: address.Scheme, Host: address.Host}
	path, _, _ := strings.Cut(address.Path, ";") // a session id may follow
	if !c.repeatsSecret(path) {
		plain.Path = path
	}
	return plain.String()
}

func (c *client) repeatsSecret(text string) bool {
	return slices.ContainsFunc(c.secrets(), func(secret string) bool { return secret != "" && strings.Contains(text, secret) })
}

// secrets lists what no message may repeat: the password, the values of the credentials,
// and those of the query that are no known terms of a search.
func (c *client) secrets() []string {
	password, _ := c.origin.User.Password()
	secrets := []string{password}
	for _, values := range c.credentials {
		for _, value := range values {
			lastWord := value[strings.LastIndexAny(value, " =")+1:] // as in "Bearer TOKEN" or "session=KEY"
			secrets = append(secrets, value, lastWord)
		}
	}
	for _, values := range withoutJaegerTerms(c.origin.Query()) {
		secrets = append(secrets, values...)
	}
	return secrets
}
