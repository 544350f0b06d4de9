package machine

import "github.com/gojvm/gojvm/interp/internal/heap"

// NewDirectBuffer makes a ByteBuffer over memory that the caller keeps alive until the VM is closed.
func (t *Thread) NewDirectBuffer(memory []byte) (*heap.Object, error) {
	const class = "java/nio/DirectByteBuffer"
	descriptor := "(JJ)V"
	if t.vm.JDKClass(class).Method("<init>", descriptor) == nil {
		descriptor = "(JI)V"
	}
	return t.Construct(class, descriptor, heap.Long(heap.AddressOf(memory)), heap.Long(len(memory)))
}
