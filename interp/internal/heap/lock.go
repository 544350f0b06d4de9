package heap

// An object's lock word is its whole monitor until some thread has to sleep:
//
//	| owner: 22 bits | re-entries: 8 bits | HasWaiters | HasEntrants |
//
// The two flags say that the machine has queues for the object.
const (
	HasEntrants = 1 << 0
	HasWaiters  = 1 << 1
	ReentryUnit = 1 << 2
	ReentryMask = 0xff * ReentryUnit
	OwnerShift  = 10
	OwnerMask   = 1<<32 - 1<<OwnerShift
)

// LockAtOnce enters a monitor that is free, or that the owner has entered once and nobody else wants.
func (o *Object) LockAtOnce(owner uint32) bool {
	if o.Lock.Load() == owner {
		return o.Lock.CompareAndSwap(owner, owner+ReentryUnit)
	}
	return o.Lock.CompareAndSwap(0, owner)
}

// UnlockAtOnce undoes LockAtOnce, unless another thread has come meanwhile.
func (o *Object) UnlockAtOnce(owner uint32) bool {
	if o.Lock.Load() == owner+ReentryUnit {
		return o.Lock.CompareAndSwap(owner+ReentryUnit, owner)
	}
	return o.Lock.CompareAndSwap(owner, 0)
}
