package wording

import "strings"

// PathEndings gives each of some paths its shortest ending that no other of them has: its
// last name, and as many folders above as it takes.
func PathEndings(paths []string) map[string]string {
	endings := map[string]string{}
	holders := map[string]int{} // by ending, how many paths have it
	for _, path := range paths {
		if _, seen := endings[path]; seen {
			continue
		}
		endings[path] = path
		for _, ending := range endingsOf(path) {
			holders[ending]++
		}
	}
	for path := range endings {
		for _, ending := range endingsOf(path) {
			if holders[ending] == 1 {
				endings[path] = ending
				break
			}
		}
	}
	return endings
}

// endingsOf lists the endings of a path of any system, shortest first.
func endingsOf(path string) (endings []string) {
	const separators = `/\`
	path = strings.TrimRight(path, separators)
	for rest := path; rest != ""; {
		start := strings.LastIndexAny(rest, separators) + 1
		endings = append(endings, path[start:])
		rest = strings.TrimRight(rest[:start], separators)
	}
	return endings
}
