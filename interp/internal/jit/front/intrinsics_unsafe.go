package front

import (
	"slices"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

const unsafeClass = "jdk/internal/misc/Unsafe"

func defineUnsafe() {
	kinds := map[string]heap.Kind{
		"Boolean": 'Z', "Byte": 'B', "Char": 'C', "Short": 'S', "Int": 'I', "Long": 'J', "Float": 'F', "Double": 'D', "Reference": 'L',
	}
	for name, k := range kinds {
		each := func(pattern string, build intrinsic) {
			define(unsafeClass, strings.ReplaceAll(pattern, "#", name), build)
		}
		each("get# get#Unaligned", rawAccess(ssa.Load, k, plain))
		each("put# put#Unaligned", rawAccess(ssa.Store, k, plain))
		each("get#Volatile get#Acquire get#Opaque", rawAccess(ssa.Load, k, volatile))
		each("put#Volatile", rawAccess(ssa.Store, k, volatile))
		each("put#Release put#Opaque", rawAccess(ssa.Store, k, release))
		if k != heap.KindInt && k != heap.KindLong && k != heap.KindRef {
			continue
		}
		each("compareAndExchange# compareAndExchange#Acquire compareAndExchange#Release", rawAccess(ssa.Replace, k, volatile))
		each("compareAndSet# weakCompareAndSet# weakCompareAndSet#Plain weakCompareAndSet#Acquire weakCompareAndSet#Release", rawAccess(ssa.Replace, k, swapped))
		each("getAndSet# getAndSet#Acquire getAndSet#Release", rawAccess(ssa.Exchange, k, volatile))
		each("getAndAdd# getAndAdd#Acquire getAndAdd#Release", rawAccess(ssa.FetchAdd, k, volatile))
	}
	for name, kind := range map[string]int64{"loadFence": ssa.AcquireFence, "storeFence storeStoreFence": ssa.ReleaseFence, "fullFence": ssa.FullFence} {
		define(unsafeClass, name, always(func(b *builder, _ *heap.Method, _ []*ssa.Value) *ssa.Value {
			b.fence(kind)
			return nil
		}))
	}
	define(unsafeClass, "allocateInstance", func(b *builder, _ *heap.Method, args []*ssa.Value) (*ssa.Value, bool) {
		c := heap.ClassOfMirror(args[1].Object())
		if c == nil || c.Def.File() == nil || !c.Initialized.Load() || c.Finalizable || c.Def.CheckInstantiable() != nil || c == b.mirrorClass() {
			return nil, false
		}
		return b.newObject(c), true
	})
	define(unsafeClass, "allocateUninitializedArray", func(b *builder, _ *heap.Method, args []*ssa.Value) (*ssa.Value, bool) {
		c := heap.ClassOfMirror(args[1].Object())
		if c == nil || c.Kind == heap.KindRef || c.Kind == heap.KindVoid {
			return nil, false
		}
		b.expect(condition{ssa.Ge, args[2], b.int(0)})
		return b.newArray(b.VM.ArrayOf(c.Kind), args[2]), true
	})
}

// An accessMode says how an access is ordered.
type accessMode uint8

const (
	plain accessMode = iota
	release
	volatile
	swapped // volatile, and its result is whether it found what it expected
)

func rawAccess(op ssa.Op, k heap.Kind, mode accessMode) intrinsic {
	return func(b *builder, m *heap.Method, args []*ssa.Value) (*ssa.Value, bool) {
		t, values := ssa.TypeOf(k), 1
		switch op {
		case ssa.Load:
			values = 0
		case ssa.Store:
			t = ssa.Void
		case ssa.Replace:
			values = 2
		}
		if len(args) != 3+values || args[1].Type != ssa.Ref { // an overload, which is written in Java
			return nil, false
		}
		if goruntime.DetectsRaces && mode != plain { // Go's atomics are the ones that the detector sees
			return nil, false
		}
		a, base, offset, operands := attempt{builder: b}, args[1], args[2], slices.Clone(args[3:])
		if !b.facts.Of(base).NonNull { // a mapped file may have been truncated, which only Go can survive
			b.Compilation.Assume(code.Assumption{Global: code.SameMappedRange})
			if first, last := b.VM.Versions.MappedRange(); last != 0 {
				a.require(condition{ssa.NotBelow, b.add(ssa.Sub, ssa.Long, offset, b.long(int64(first))), b.long(int64(last - first))})
			}
		}
		mem := k
		if k == heap.KindBoolean && op == ssa.Load {
			mem = heap.KindByte // any byte may be there
		}
		if mode == release {
			b.fence(ssa.ReleaseFence)
		}
		v := b.access(op, t, mem, base, offset, 0, operands...)
		v.Raw, v.Volatile, v.Alias = true, mode >= volatile, ssa.AllMemory
		switch result := b.fold(v); {
		case mode == swapped:
			v = b.test(condition{ssa.Eq, result, operands[0]})
		case mem != k:
			v = b.test(condition{ssa.Ne, result, b.int(0)})
		}
		return a.finish(v, m, args), true
	}
}
