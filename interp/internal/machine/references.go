package machine

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
	"weak"

	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// A weakLink is the peer of a java.lang.ref.Reference whose referent may be collected.
// Soft and final references keep theirs in the field, as any object does.
type weakLink struct {
	referent weak.Pointer[heap.Object]
	address  uintptr
	// aliveIn is the goruntime.Epoch in which the referent was last held, if there is a compiler. While that lasts, address is as good.
	aliveIn atomic.Uint32
	cleanup runtime.Cleanup
	// Go clears a weak pointer before a finalizer runs, which may yet save the object, and runs a cleanup only after.
	phantom bool
	freed   atomic.Bool
}

// Where compiled code finds the parts of a reference's peer.
const (
	WeakLinkPointer = int32(unsafe.Offsetof(weakLink{}.referent))
	WeakLinkAliveIn = int32(unsafe.Offsetof(weakLink{}.aliveIn))
	WeakLinkAddress = int32(unsafe.Offsetof(weakLink{}.address))
)

// referenceQueue passes what the collector has found to the JDK's reference handler thread.
type referenceQueue struct {
	sync.Mutex
	self        weak.Pointer[referenceQueue] // the runtime must not keep a closed VM alive
	cleared     []*heap.Object
	unreachable []*heap.Object // that await finalization
	handler     *Thread
	soft        weakList
	finalizable weakList
	finalizing  atomic.Bool // whether any object has had a finalizer
}

func newReferenceQueue() *referenceQueue {
	q := &referenceQueue{}
	q.self = weak.Make(q)
	return q
}

// A weakList holds objects without keeping them alive.
type weakList struct {
	objects []weak.Pointer[heap.Object]
	sweepAt int
}

func (l *weakList) add(o *heap.Object) {
	if len(l.objects) >= l.sweepAt {
		l.objects = slices.DeleteFunc(l.objects, func(p weak.Pointer[heap.Object]) bool { return p.Value() == nil })
		l.sweepAt = 2*len(l.objects) + 1024
	}
	l.objects = append(l.objects, weak.Make(o))
}

func (l *weakList) live() (objects []*heap.Object) {
	for _, p := range l.objects {
		if o := p.Value(); o != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

// A WeakSet holds objects without keeping them alive. Any thread may use it.
type WeakSet struct {
	mu   sync.Mutex
	list weakList
}

// Add takes an object that is not in the set.
func (s *WeakSet) Add(o *heap.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list.add(o)
}

// Live returns the objects that have not been collected, oldest first.
func (s *WeakSet) Live() []*heap.Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.list.live()
}

func (q *referenceQueue) hand(list *[]*heap.Object, o *heap.Object) {
	q.Lock()
	defer q.Unlock()
	if *list = append(*list, o); q.handler != nil {
		q.handler.signal()
	}
}

// Weaken moves a reference's referent out of the collector's sight. If the
// reference has a queue, it is handed to the reference handler once cleared.
func (vm *VM) Weaken(reference *heap.Object, queued, phantom bool) {
	referent := vm.known.referent.Ref(reference)
	if referent == nil {
		return
	}
	link := &weakLink{referent: weak.Make(referent), address: referent.Address(), phantom: phantom}
	if queue := vm.references.self; queued || phantom {
		link.cleanup = runtime.AddCleanup(referent, func(p weak.Pointer[heap.Object]) {
			q, reference := queue.Value(), p.Value()
			if q == nil || reference == nil {
				return
			}
			if link := heap.Peer[weakLink](reference); link != nil {
				if link.freed.Store(true); queued {
					q.hand(&q.cleared, reference)
				}
			}
		}, weak.Make(reference))
	}
	vm.noteAlive(link, referent)
	heap.SetPeer(reference, link)
	vm.known.referent.SetRef(reference, nil)
}

// Soften registers a soft reference, which stays strong until memory is short.
func (vm *VM) Soften(reference *heap.Object) {
	vm.references.Lock()
	defer vm.references.Unlock()
	vm.references.soft.add(reference)
}

func (t *Thread) collectSoftReferents() {
	vm := t.vm
	vm.references.Lock()
	soft := vm.references.soft.live()
	vm.references.soft = weakList{}
	vm.references.Unlock()
	for _, reference := range soft {
		vm.Weaken(reference, true, false)
	}
	if len(soft) > 0 {
		t.standStill(runtime.GC)
	}
}

// Referent is what a reference refers to, or null.
func (vm *VM) Referent(reference *heap.Object) *heap.Object {
	if referent := vm.known.referent.Ref(reference); referent != nil {
		return referent
	}
	if link := heap.Peer[weakLink](reference); link != nil {
		referent := link.referent.Value()
		vm.noteAlive(link, referent)
		return referent
	}
	return nil
}

func (vm *VM) noteAlive(link *weakLink, referent *heap.Object) {
	if referent != nil && vm.compiler != nil {
		if now := goruntime.Epoch(); link.aliveIn.Load() != now {
			link.aliveIn.Store(now)
		}
		runtime.KeepAlive(referent)
	}
}

// RefersTo compares the referent with o. It avoids reading the referent, which
// would save it from a collection that is under way.
func (vm *VM) RefersTo(reference, o *heap.Object) bool {
	switch link := heap.Peer[weakLink](reference); {
	case link == nil:
	case o != nil && link.address != o.Address():
		return false
	case link.phantom && vm.references.finalizing.Load():
		return link.freed.Load() == (o == nil)
	}
	return vm.Referent(reference) == o
}

// ClearReference is Reference.clear.
func (vm *VM) ClearReference(reference *heap.Object) {
	vm.known.referent.SetRef(reference, nil)
	if link := heap.Peer[weakLink](reference); link != nil {
		heap.SetPeer[weakLink](reference, nil)
		link.cleanup.Stop()
	}
}

// finalizeLater is best effort: Go never finalizes an object that can reach itself.
func (q *referenceQueue) finalizeLater(o *heap.Object) {
	q.finalizing.Store(true)
	queue := q.self
	runtime.SetFinalizer(o, func(o *heap.Object) {
		if q := queue.Value(); q != nil {
			q.hand(&q.unreachable, o)
		}
	})
	q.Lock()
	defer q.Unlock()
	q.finalizable.add(o)
}

// cancelFinalizers lets a closed VM be freed: every object can reach itself through its class.
func (q *referenceQueue) cancelFinalizers() (cancelled weakList) {
	q.Lock()
	defer q.Unlock()
	for _, o := range q.finalizable.live() {
		runtime.SetFinalizer(o, nil)
	}
	cancelled, q.finalizable = q.finalizable, weakList{}
	return cancelled
}

// collectUnfinalized is the last resort for memory. It frees, without
// finalizing them, the objects that only a finalizer of Go's keeps alive.
func (t *Thread) collectUnfinalized() {
	q := t.vm.references
	cancelled := q.cancelFinalizers()
	if len(cancelled.objects) == 0 {
		return
	}
	t.Collect()
	for _, o := range cancelled.live() {
		q.finalizeLater(o)
	}
}

// awaitCleanups lets the phantom references see what a collection has freed; see weakLink.
func (q *referenceQueue) awaitCleanups() {
	const queued, run = "/gc/cleanups/queued:cleanups", "/gc/cleanups/executed:cleanups"
	if !q.finalizing.Load() {
		return
	}
	// The wait has a limit, since the Go program's own cleanups may block.
	for due, limit := readMetric(queued), time.Now().Add(time.Second); readMetric(run) < due && time.Now().Before(limit); {
		time.Sleep(100 * time.Microsecond)
	}
}

// HasPendingReferences reports whether TakePendingReferences has anything to return.
func (vm *VM) HasPendingReferences() bool {
	q := vm.references
	q.Lock()
	defer q.Unlock()
	return len(q.cleared)+len(q.unreachable) > 0
}

// AwaitPendingReferences is for the reference handler thread.
func (t *Thread) AwaitPendingReferences() error {
	q := t.vm.references
	q.Lock()
	q.handler = t
	q.Unlock()
	for !t.vm.HasPendingReferences() {
		if err := t.awaitSignal(time.Time{}); err != nil {
			return err
		}
	}
	return nil
}

// TakePendingReferences returns the references to enqueue, linked through their field "discovered".
func (t *Thread) TakePendingReferences() (first *heap.Object, err error) {
	q := t.vm.references
	q.Lock()
	pending, unreachable := q.cleared, q.unreachable
	q.cleared, q.unreachable = nil, nil
	q.Unlock()
	for _, o := range unreachable {
		finalizer, err := t.Construct("java/lang/ref/Finalizer", "(Ljava/lang/Object;)V", heap.Ref(o))
		if err != nil {
			return nil, err
		}
		pending = append(pending, finalizer)
	}
	for _, reference := range pending {
		t.vm.known.discovered.SetRef(reference, first)
		first = reference
	}
	return first, nil
}
