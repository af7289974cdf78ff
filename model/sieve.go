package model

import "github.com/tracewalk/tracewalk/model/record"

// sieve remembers ids well enough to say of most others that they are new.
type sieve [4]uint64

func (s *sieve) add(id record.ID) { s[id.Hash()>>62] |= 1 << (id.Hash() % 64) }

func (s *sieve) mayHold(id record.ID) bool { return s[id.Hash()>>62]&(1<<(id.Hash()%64)) != 0 }
