//go:build !linux

package memlimit

import "errors"

// fromResourceLimits fails, since macOS does not hold a heap to ulimit, and Windows has none.
func fromResourceLimits() (uint64, error) { return 0, errors.ErrUnsupported }
