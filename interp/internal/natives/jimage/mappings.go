package jimage

import (
	"sync"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

// mappings holds the images that a VM has mapped, until it is closed.
type mappings struct {
	mu     sync.Mutex
	byPath map[string][]byte
}

// of returns nil if the file cannot be mapped.
func (m *mappings) of(vm *machine.VM, path string) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byPath == nil {
		m.byPath = map[string][]byte{}
	}
	if m.byPath[path] == nil {
		m.byPath[path] = mapFile(vm, path)
	}
	return m.byPath[path]
}
