package interp

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// maxShortArgs bounds the arguments of a call that takes the short way, the receiver included.
const maxShortArgs = 6

// A boundMember is a method, or else a field of a class.
type boundMember struct {
	name   string // in full
	method *Method
	owner  *Class
	field  string

	// target is what a call on the short way runs, once one on the long way has initialized or selected it.
	target atomic.Pointer[heap.Method]
	kinds  [maxShortArgs]heap.Kind // of the parameters
}

// A memberTable holds members by their full names. Bindings pass constants, so a name's address
// finds the member of a recent call sooner than its hash would.
type memberTable struct {
	recent [32]atomic.Pointer[boundMember]
	all    sync.Map
}

func (t *memberTable) slot(name string) *atomic.Pointer[boundMember] {
	const goldenRatio = 0x9e3779b9
	return &t.recent[uint32(goruntime.StringAddress(name))*goldenRatio>>27]
}

func (t *memberTable) recentlyFound(name string) *boundMember {
	if m := t.slot(name).Load(); m != nil && m.name == name {
		return m
	}
	return nil
}

func (t *memberTable) find(name string) *boundMember {
	m := t.recentlyFound(name)
	if m == nil {
		known, _ := t.all.Load(name)
		m, _ = known.(*boundMember)
		t.slot(name).Store(m)
	}
	return m
}

func (t *memberTable) add(name string, m *boundMember) {
	m.name = name
	t.all.Store(name, m)
}

func splitMember(full string) (class, member string) {
	head, _, _ := strings.Cut(full, "(")
	dot := strings.LastIndexByte(head, '.')
	return full[:max(dot, 0)], full[dot+1:]
}

func (c *Class) bind(ctx context.Context, member string) (*boundMember, error) {
	if !strings.Contains(member, "(") {
		return &boundMember{owner: c, field: member}, nil
	}
	m, err := c.Method(ctx, member)
	if err != nil {
		return nil, err
	}
	b := &boundMember{method: m}
	for i, param := range m.params[:min(len(m.params), maxShortArgs)] {
		b.kinds[i] = param.Kind
	}
	return b, nil
}

func findIn(ctx context.Context, in Scope, name string) (*boundMember, error) {
	if in == nil {
		return nil, errors.New("the VM is nil")
	}
	vm, l, table := in.classes()
	if table == nil {
		return nil, errUnmounted
	}
	m := table.find(name)
	if m == nil {
		class, member := splitMember(name)
		var c *Class
		var err error
		if l == nil {
			c, err = vm.Class(ctx, class)
		} else {
			c, err = vm.loadClass(ctx, l, class)
		}
		if err == nil {
			m, err = c.bind(ctx, member)
		}
		if err != nil {
			return nil, err
		}
		table.add(name, m)
	}
	return m, nil
}

func findOn(ctx context.Context, receiver Object, name string) (*boundMember, error) {
	if receiver.ref == nil {
		return nil, Value{}.notAnObject(name)
	}
	c := receiver.class()
	m := c.members.find(name)
	if m == nil {
		class, member := splitMember(name)
		owner := c.supertype(class)
		if owner == nil {
			return nil, mismatchf("the receiver of %s: %s does not fit %s", name, c, class)
		}
		var err error
		if m, err = c.vm.classOf(owner).bind(ctx, member); err != nil {
			return nil, err
		}
		if m.method != nil && !m.method.hasReceiver {
			return nil, c.noSuchMethod(member, "instance ")
		}
		c.members.add(name, m)
	}
	return m, nil
}

// use takes a short way if there is nothing to convert, initialize or select, and no context loader to set.
func (b *boundMember) use(ctx context.Context, receiver *heap.Object, args []Arg) (Value, error) {
	m, target := b.method, b.target.Load()
	if target == nil || len(args) != len(m.params) {
		v, err := b.useConverting(ctx, receiver, args)
		b.noteTarget(receiver)
		return v, err
	}
	values, n := [maxShortArgs]heap.Value{{Ref: receiver}}, 0
	if receiver != nil {
		n++
	}
	for i := range args {
		if args[i].kind == b.kinds[i] {
			values[n].Bits = args[i].bits
		} else if values[n].Ref = objectIn(args[i].other); !values[n].Ref.InstanceOf(m.params[i]) {
			return b.useConverting(ctx, receiver, args)
		}
		n++
	}
	vm := m.owner.vm
	v, err := vm.callers.CallMethod(ctx, target, values[:n], vm.describe)
	if err != nil {
		return Value{}, vm.publicError(err)
	}
	return vm.wrap(v, m.result), nil
}

// noteTarget relies on each class of receivers having a table of its own.
func (b *boundMember) noteTarget(receiver *heap.Object) {
	switch m := b.method; {
	case m == nil || m.constructs || len(m.params) >= maxShortArgs:
	case receiver != nil && receiver.Class().Permanent:
		b.target.Store(receiver.Class().Selected(m.method))
	case !m.hasReceiver && m.owner.class.Permanent && m.method.Class.Initialized.Load():
		b.target.Store(m.method)
	}
}

// objectIn returns nil unless x is a bound object.
func objectIn(x any) *heap.Object {
	if holder, ok := x.(interface{ object() Object }); ok && reflect.TypeOf(x).Kind() != reflect.Pointer {
		return holder.object().ref
	}
	return nil
}

func (b *boundMember) useConverting(ctx context.Context, receiver *heap.Object, args []Arg) (Value, error) {
	m := b.method
	switch {
	case m == nil && len(args) == 0:
		return b.owner.get(ctx, b.field, receiver)
	case m == nil && len(args) == 1:
		return Value{}, b.owner.set(ctx, b.field, receiver, args[0].value())
	case m == nil:
		return Value{}, mismatchf("the field %s takes one value, not %d", b.field, len(args))
	}
	subject := m.owner.class
	if receiver != nil {
		subject = receiver.Class()
	}
	return m.owner.vm.visit(ctx, subject, func(t *machine.Thread) (Value, error) {
		var room [6]heap.Value
		values, args := room[:0], args
		if m.hasReceiver && receiver == nil && len(args) > 0 {
			v, err := m.owner.vm.toJava(t, args[0].value(), subject, javaType{Class: subject})
			if err != nil {
				return Value{}, inPlace(err, "the receiver of %s", m)
			}
			values, args = append(values, v), args[1:]
		} else if m.hasReceiver || m.constructs {
			values = append(values, heap.Ref(receiver))
		}
		if len(args) != len(m.params) {
			return Value{}, mismatchf("%s takes %d arguments, not %d", m, len(m.params), len(args))
		}
		for i := range args {
			v := heap.Value{Bits: args[i].bits}
			if args[i].kind != m.params[i].Kind {
				var err error
				if v, err = m.argument(t, i, args[i].value()); err != nil {
					return Value{}, err
				}
			}
			values = append(values, v)
		}
		return m.run(t, values)
	})
}
