package stats

import "time"

const day = 24 * time.Hour

func one(yes bool) int32 {
	if yes {
		return 1
	}
	return 0
}
