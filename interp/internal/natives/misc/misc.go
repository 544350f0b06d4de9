//go:build linux

// Package misc implements the natives of jdk.internal.misc: Unsafe, signals and facts about the VM.
package misc

import (
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the package's methods to a registry.
func Register(r *machine.Registry) {
	r.Class("jdk/internal/misc/Unsafe", bindUnsafe)
	r.Class("jdk/internal/misc/Signal", bindSignal)
	r.Class("jdk/internal/misc/VM", bindVM)
	r.Class("jdk/internal/misc/PreviewFeatures", func(b *machine.Bindings) {
		b.Constant("isPreviewEnabled", heap.Bool(b.VM.Options.Loading.Preview))
	})
	// There is no class-data archive to read or to write.
	r.Class("jdk/internal/misc/CDS", func(b *machine.Bindings) {
		b.Constant("isDumpingClassList0 isDumpingArchive0 isSharingEnabled0 needsClassInitBarrier0", heap.Bool(false))
		b.Constant("getCDSConfigStatus getRandomSeedForDumping", heap.Int(0))
		b.Nothing("initializeFromArchive")
	})
	r.Class("jdk/internal/misc/ScopedMemoryAccess", func(b *machine.Bindings) {
		b.Nothing("registerNatives")
		b.Native("closeScope0", closeScope)
	})
}

func bindVM(b *machine.Bindings) {
	vm := b.VM
	b.Nothing("initialize")
	for method, id := range map[string]func() int{"getuid": os.Getuid, "geteuid": os.Geteuid, "getgid": os.Getgid, "getegid": os.Getegid} {
		b.Leaf(method, func(*machine.Thread, machine.Args) heap.Value { return heap.Long(id()) })
	}
	b.Leaf("getRuntimeArguments", func(*machine.Thread, machine.Args) heap.Value { return heap.Ref(vm.NewStrings(vm.Options.Arguments)) })
	b.Leaf("getNanoTimeAdjustment", func(_ *machine.Thread, a machine.Args) heap.Value {
		const maxSeconds = 1 << 32
		now := time.Now()
		if seconds := now.Unix() - a.Long(0); seconds > -maxSeconds && seconds < maxSeconds {
			return heap.Long(seconds*int64(time.Second) + int64(now.Nanosecond()))
		}
		return heap.Long(-1)
	})
	b.Native("latestUserDefinedLoader0", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		for frame := range t.Frames() {
			c := frame.Method().Class.Def
			if l := c.Loader(); l != vm.System.Bootstrap() && l != vm.System.Platform() && !c.IsTrusted() {
				return heap.Ref(machine.LoaderObject(l)), nil
			}
		}
		return heap.Value{}, nil
	})
}

// closeScope waits until no other thread is in the middle of an access to scoped
// memory. The scope is already marked closed, so later accesses fail by themselves.
func closeScope(t *machine.Thread, _ machine.Args) (heap.Value, error) {
	for _, other := range t.VM().Threads() {
		for accessing := other != t; accessing; runtime.Gosched() {
			t.Inspect(other, func() {
				accessing = slices.ContainsFunc(other.Backtrace(8), func(f machine.Frame) bool {
					return f.Method().HasAnnotation("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;")
				})
			})
		}
	}
	return heap.Bool(true), nil
}
