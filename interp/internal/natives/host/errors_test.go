//go:build linux

package host

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/unix"
)

func TestInterruptedCallsAreRepeated(t *testing.T) {
	calls := 0
	call := func() error {
		if calls++; calls%3 != 0 {
			return unix.EINTR
		}
		return unix.ENOENT
	}
	h := &Host{gate: gate{policy: &Policy{}}, open: map[int]*Descriptor{}}
	h.install(9, &Descriptor{FD: -1, borrowed: true})
	assert.Equal(t, unix.ENOENT, h.Permit(nil, call))
	assert.Equal(t, unix.ENOENT, h.Do(9, func(int) error { return call() }))
	_, err := h.gate.pass(call, nil)
	assert.Equal(t, unix.ENOENT, err)
	assert.Equal(t, 9, calls)
}
