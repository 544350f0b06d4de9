package interp

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

const (
	iterable   = "java/lang/Iterable"
	iterator   = "java/util/Iterator"
	stream     = "java/util/stream/Stream"
	baseStream = "java/util/stream/BaseStream"
)

// isSequence reports whether typ is like iter.Seq[T] or iter.Seq2[T, error].
func isSequence(typ reflect.Type) bool {
	return typ.Kind() == reflect.Func && (typ.CanSeq() || typ.CanSeq2() && typ.In(0).In(1) == reflect.TypeFor[error]())
}

// sequence makes an object that takes the elements from x as Java code asks for them.
func (im importer) sequence(x reflect.Value, to javaType) (heap.Value, fit, error) {
	classes := []string{iterable, iterator, stream}
	rank := im.firstThatFits(to, classes...)
	if rank < 0 {
		return noAdapter()
	}
	vm, element := im.vm, to.element(im.vm.machine, 0)
	if classes[rank] == iterable {
		v, err := im.make(func(j *jdkCalls) (v heap.Value) {
			v.Ref, j.err = vm.subclass(j.t, iterable, nativeMethod{"iterator", "()L" + iterator + ";", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
				return machine.Result(vm.newIterator(t, newCursor(x, vm.machine.Done()), element))
			}})
			return v
		})
		return v, fit(rank), err
	}
	v, err := im.make(func(j *jdkCalls) (v heap.Value) {
		c := newCursor(x, vm.machine.Done())
		if v.Ref, j.err = vm.newIterator(j.t, c, element); classes[rank] == iterator {
			return v
		}
		const spliterator, ordered = "Ljava/util/Spliterator;", 0x10
		v = j.static("java/util/Spliterators", "spliteratorUnknownSize", "(L"+iterator+";I)"+spliterator, v, heap.Int(ordered))
		v = j.static(stream+"Support", "stream", "("+spliterator+"Z)L"+stream+";", v, heap.Bool(false))
		var stop heap.Value
		if j.err == nil {
			stop, _, j.err = im.function(reflect.ValueOf(c.stop), javaType{Class: vm.machine.JDKClass("java/lang/Runnable")}, false)
		}
		j.method(baseStream, "onClose", "(Ljava/lang/Runnable;)L"+baseStream+";", v, stop)
		return v
	})
	return v, fit(rank), err
}

func (vm *VM) newIterator(t *machine.Thread, c *cursor, element javaType) (*heap.Object, error) {
	class := vm.classOf(vm.machine.JDKClass(iterator))
	p, err := class.plan(reflect.ValueOf(map[string]any{"hasNext": c.hasNext, "next": c.next}))
	if err != nil {
		return nil, err
	}
	return class.instantiateAs(t, javaType{Class: class.class, args: []javaType{element}}, p, false)
}

// A cursor pulls the elements of a sequence, which runs on a goroutine of its own. Unlike
// iter.Pull it can give up waiting, and any goroutine may use it. The sequence is stopped when
// the cursor is collected, since Java code never says that it is done with an Iterator.
type cursor struct {
	start func()
	stop  func()
	ask   chan<- struct{}
	items <-chan item // closed at the end

	mu              sync.Mutex
	asked, hasValue bool
	item
}

type item struct {
	value any
	err   error
}

func newCursor(sequence reflect.Value, vmEnded <-chan struct{}) *cursor {
	ask, items, stopped := make(chan struct{}, 1), make(chan item, 1), make(chan struct{})
	isAsked := func() bool {
		select {
		case <-ask:
			return true
		case <-stopped:
		case <-vmEnded:
		}
		return false
	}
	// Each item answers one request, so there is always room for it.
	produce := func() (err error) {
		defer catchPanic(&err)
		if sequence.Type().CanSeq() {
			for x := range sequence.Seq() {
				if items <- (item{value: x.Interface()}); !isAsked() {
					break
				}
			}
			return nil
		}
		for x, failure := range sequence.Seq2() {
			if !failure.IsNil() {
				return failure.Interface().(error)
			}
			if items <- (item{value: x.Interface()}); !isAsked() {
				break
			}
		}
		return nil
	}
	c := &cursor{ask: ask, items: items, stop: sync.OnceFunc(func() { close(stopped) })}
	c.start = sync.OnceFunc(func() {
		go func() {
			defer close(items)
			if !isAsked() {
				return
			}
			if err := produce(); err != nil {
				select {
				case items <- item{err: err}:
				default: // it was stopped, and nobody asks
				}
			}
		}()
	})
	runtime.AddCleanup(c, func(stop func()) { stop() }, c.stop)
	return c
}

func (c *cursor) hasNext(ctx context.Context) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.fill(ctx)
}

func (c *cursor) fill(ctx context.Context) (bool, error) {
	if c.hasValue || c.err != nil {
		return c.hasValue, c.err
	}
	if c.start(); !c.asked {
		c.asked = true
		c.ask <- struct{}{}
	}
	select {
	case next, ok := <-c.items:
		c.item, c.hasValue, c.asked = next, ok && next.err == nil, !ok
		return c.hasValue, c.err
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (c *cursor) next(ctx context.Context) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if ok, err := c.fill(ctx); err != nil {
		return nil, err
	} else if !ok {
		return nil, &Exception{Class: "java.util.NoSuchElementException"}
	}
	c.hasValue = false
	return c.value, nil
}

func (v Value) isIterable() bool {
	return v.isA("java.lang.Iterable") || v.isA("java.util.Iterator") || v.isA("java.util.stream.BaseStream") || v.isA("java.util.Enumeration")
}

func (ex exporter) storeSequence(v Value, to reflect.Value) error {
	if !v.isIterable() {
		return errNoAdapter
	}
	ex.t, ex.depth = nil, 0
	yieldType := to.Type().In(0)
	to.Set(reflect.MakeFunc(to.Type(), func(in []reflect.Value) []reflect.Value {
		wantsMore := true
		err := ex.iterate(v, yieldType.In(0), func(element reflect.Value) bool {
			wantsMore = in[0].Call([]reflect.Value{element, reflect.Zero(reflect.TypeFor[error]())}[:yieldType.NumIn()])[0].Bool()
			return wantsMore
		})
		if err != nil && wantsMore {
			if yieldType.NumIn() == 1 {
				panic(err) // to end quietly would pass for the end of the data
			}
			in[0].Call([]reflect.Value{reflect.Zero(yieldType.In(0)), reflect.ValueOf(&err).Elem()})
		}
		return nil
	}))
	return nil
}

// iterate converts the elements of v one by one. If ex has no thread, it holds none while yield runs. A stream is closed.
func (ex exporter) iterate(v Value, typ reflect.Type, yield func(reflect.Value) bool) (err error) {
	position := heap.Ref(v.ref)
	if v.isA("java.util.stream.BaseStream") {
		defer func() {
			failure := ex.uncancelled().inJava(v, func(_ exporter, j *jdkCalls) error {
				j.method(baseStream, "close", "()V", heap.Ref(v.ref))
				return nil
			})
			if err == nil && !errors.Is(failure, ErrClosed) {
				err = failure
			}
		}()
	}
	err = ex.inJava(v, func(_ exporter, j *jdkCalls) error {
		switch {
		case v.isA("java.util.Iterator"):
		case v.isA("java.lang.Iterable"):
			position = j.get(position, iterable, "iterator", descriptorOf(iterator))
		case v.isA("java.util.Enumeration"):
			position = j.get(position, "java/util/Enumeration", "asIterator", descriptorOf(iterator))
		default:
			position = j.get(position, baseStream, "iterator", descriptorOf(iterator))
		}
		return nil
	})
	for i := 0; err == nil; i++ {
		var element reflect.Value
		err = ex.inJava(v, func(ex exporter, j *jdkCalls) error {
			if !j.method(iterator, "hasNext", "()Z", position).Bool() {
				return nil
			}
			next := j.method(iterator, "next", "()"+objectType, position)
			if element = reflect.New(typ).Elem(); j.err != nil {
				return nil
			}
			if err := ex.store(ex.vm.object(next.Ref), element); err != nil {
				return inPart(err, "element %d", i)
			}
			return nil
		})
		if err != nil || !element.IsValid() || !yield(element) {
			break
		}
	}
	return err
}
