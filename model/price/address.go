package price

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/price/list"
)

// providerMark begins an address that names only a provider of the price list.
const providerMark = "provider:"

// PublicAddress returns a substitute for a server's address that gives its calls the
// same price, and names no machine or account. It is "" if the price needs none.
func PublicAddress(address string) string {
	address = fold(address)
	host, port := hostAndPort(address)
	switch {
	case host == ollamaCloud:
		return host
	case localAddress(host, port):
		return "localhost"
	}
	if provider := providerAt(address); provider != nil {
		return providerMark + provider.ID()
	}
	return ""
}

func providerAt(address string) *list.Provider {
	if id, marked := strings.CutPrefix(address, providerMark); marked {
		return list.ProviderNamed(id)
	}
	if address == "" {
		return nil
	}
	return list.ProviderAt(asURL(address))
}
