package heap

// An object's lock word is its whole monitor until some thread has to sleep:
//
//	| owner: 22 bits | salt: 6 bits | re-entries: 2 bits | HasWaiters | HasEntrants |
//
// The two flags say that the machine has queues for the object. The salt is for IdentityHash.
const (
	HasEntrants = 1 << 0
	HasWaiters  = 1 << 1
	ReentryUnit = 1 << 2
	ReentryMask = 3 * ReentryUnit
	saltUnit    = 1 << 4
	SaltMask    = 0x3f * saltUnit
	OwnerShift  = 10
	OwnerMask   = 1<<32 - 1<<OwnerShift
)

// LockAtOnce enters a monitor that is free, or that the owner has entered once and nobody else wants.
func (o *Object) LockAtOnce(owner uint32) bool {
	word := o.Lock.Load()
	if word&^SaltMask == owner {
		return o.Lock.CompareAndSwap(word, word+ReentryUnit)
	}
	return o.Lock.CompareAndSwap(word&SaltMask, word&SaltMask|owner)
}

// UnlockAtOnce undoes LockAtOnce, unless another thread has come meanwhile.
func (o *Object) UnlockAtOnce(owner uint32) bool {
	word := o.Lock.Load()
	if word&^SaltMask == owner+ReentryUnit {
		return o.Lock.CompareAndSwap(word, word-ReentryUnit)
	}
	return o.Lock.CompareAndSwap(word&SaltMask|owner, word&SaltMask)
}
