package view

// Jumps remembers where a view's jumps began, for the key that goes back. The zero value is ready.
type Jumps[Place any] struct {
	places []Place // the latest last
}

// Remember adds the place that a jump leaves.
func (j *Jumps[Place]) Remember(from Place) {
	const mostKept = 1000
	j.places = AppendBounded(j.places, from, mostKept)
}

// Any reports whether there is a jump to go back from.
func (j *Jumps[Place]) Any() bool { return len(j.places) > 0 }

// Back forgets the latest jump and returns where it began. If there is none, it tells the user so.
func (j *Jumps[Place]) Back(env *Env) (from Place, ok bool) {
	if !j.Any() {
		env.Say("There is no jump to go back from.")
		return from, false
	}
	last := len(j.places) - 1
	from = j.places[last]
	j.places = j.places[:last]
	return from, true
}
