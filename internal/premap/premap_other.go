//go:build !linux

package premap

func populate([]byte) {}
