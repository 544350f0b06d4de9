//go:build !amd64 && !arm64

package goruntime

// StoreFence has nothing to do where no VM runs.
func StoreFence() {}
