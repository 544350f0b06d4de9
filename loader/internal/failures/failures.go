// Package failures lets a tool that loads every class have the loaders remember which ones failed.
// A JVM tries again each time, which reads a class once for every class below it in the hierarchy.
package failures

import (
	"context"
	"sync"
)

type key struct{}

// Remember returns a context in which failures last. No class path may change while it is in use.
func Remember(ctx context.Context) context.Context {
	if In(ctx) != nil {
		return ctx
	}
	return context.WithValue(ctx, key{}, new(sync.Map))
}

// In returns the failures of a context, or nil if it remembers none.
func In(ctx context.Context) *sync.Map {
	remembered, _ := ctx.Value(key{}).(*sync.Map)
	return remembered
}
