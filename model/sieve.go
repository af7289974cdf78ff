package model

// sieve remembers ids well enough to say of most others that they are new.
type sieve [4]uint64

func (s *sieve) add(id ID) { s[mix(uint64(id))>>62] |= 1 << (mix(uint64(id)) % 64) }

func (s *sieve) mayHold(id ID) bool { return s[mix(uint64(id))>>62]&(1<<(mix(uint64(id))%64)) != 0 }
