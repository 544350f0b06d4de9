// Package boundshop is what gojvm bind makes of the library in testdata, for tests and benchmarks.
package boundshop

//go:generate go test ../../../cmd/gojvm/internal/bind -run TestShopIsFresh -update
