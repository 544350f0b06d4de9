//go:build !arm64

package goruntime

// ReordersStores says that other threads may see a thread's stores in another order.
const ReordersStores = false

// StoreFence makes earlier stores visible before later ones, which on amd64 they always are.
func StoreFence() {}
