package price

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/price/list"
)

// providerScheme begins an address that names only a provider of the price list.
const providerScheme = "provider:"

// PublicAddress returns a substitute for a server's address that gives its calls the
// same price, and names no machine or account. It is "" if the price needs none.
func PublicAddress(address string) string {
	address = normalise(address)
	host, port := hostAndPort(address)
	switch {
	case host == ollamaCloud:
		return host
	case isLocalAddress(host, port):
		return "localhost"
	}
	if provider := providerAt(list.BuiltIn(), address); provider != nil {
		return providerScheme + provider.ID()
	}
	return ""
}

// providerAt returns the listed provider at a real address or at one from
// [PublicAddress], or nil if there is none.
func providerAt(prices *list.List, address string) *list.Provider {
	if id, marked := strings.CutPrefix(address, providerScheme); marked {
		return prices.ProviderNamed(id)
	}
	if address == "" {
		return nil
	}
	return prices.ProviderAt(asURL(address))
}
