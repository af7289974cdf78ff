//go:build !linux

package model

func populate([]byte) {}
