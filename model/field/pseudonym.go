package field

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"regexp"
	"strings"
	"sync"
)

// hashKey is made anew in each run of the program, and is never written anywhere.
var hashKey = sync.OnceValue(func() []byte { return []byte(rand.Text()) })

// KeyedHash returns a hash that is the same for the same data throughout this run of the
// program. Nobody can test a guess against it, and another run gives another hash.
func KeyedHash(data []byte) uint64 {
	mac := hmac.New(sha256.New, hashKey())
	mac.Write(data)
	return binary.BigEndian.Uint64(mac.Sum(nil))
}

// A pseudonym is this prefix and so many lower-case letters, which hold 56 bits.
const (
	pseudonymPrefix  = "hidden-"
	pseudonymLetters = 12
)

var pseudonymPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(pseudonymPrefix + strings.Repeat("[a-z]", pseudonymLetters))
})

// Pseudonym returns a plain identifier that stands for text in this run of the program.
// Different texts get different pseudonyms, and a pseudonym stands for itself.
func Pseudonym(text string) string {
	if len(text) == len(pseudonymPrefix)+pseudonymLetters && pseudonymPattern().MatchString(text) {
		return text
	}
	const alphabet = 26
	hash := KeyedHash([]byte(text))
	name := []byte(pseudonymPrefix)
	for range pseudonymLetters {
		name = append(name, 'a'+byte(hash%alphabet))
		hash /= alphabet
	}
	return string(name)
}

// WithoutPseudonyms returns text less its pseudonyms, which is the same in every redacted
// copy of one input.
func WithoutPseudonyms(text string) string {
	if !strings.Contains(text, pseudonymPrefix) {
		return text
	}
	return pseudonymPattern().ReplaceAllLiteralString(text, "")
}
