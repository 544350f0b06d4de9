package machine

import "github.com/gojvm/gojvm/interp/internal/heap"

// NewDirectBuffer makes a ByteBuffer over memory that the caller keeps alive until the VM is closed.
func (t *Thread) NewDirectBuffer(memory []byte) (*heap.Object, error) {
	return t.NewDirectBufferAt(heap.AddressOf(memory), int64(len(memory)))
}

// NewDirectBufferAt is NewDirectBuffer for memory that is known by its address.
func (t *Thread) NewDirectBufferAt(address, capacity int64) (*heap.Object, error) {
	const class = "java/nio/DirectByteBuffer"
	descriptor := "(JJ)V"
	if t.vm.JDKClass(class).Method("<init>", descriptor) == nil {
		descriptor, capacity = "(JI)V", int64(int32(capacity))
	}
	return t.Construct(class, descriptor, heap.Long(address), heap.Long(capacity))
}
