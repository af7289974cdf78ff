package rule

import "time"

const day = 24 * time.Hour

func one(yes bool) int32 {
	if yes {
		return 1
	}
	return 0
}
func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
