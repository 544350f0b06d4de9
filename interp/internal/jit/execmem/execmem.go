// Package execmem holds machine code. Its memory is mapped twice, so that no address is both writable and executable.
package execmem

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"
)

// ErrFull reports that there is no room for more code.
var ErrFull = errors.New("the memory for compiled code is full")

const alignment = 32

// A Space is the memory for one VM's code. Any goroutine may use it.
type Space struct {
	Size int

	mu sync.Mutex
	views
	free []span // in order, and never adjacent
	used int
}

// views are the two mappings of one file.
type views struct {
	writable, executable []byte
	file                 int
	written              int // where the part that has never held code starts
}

type span struct{ start, end int }

// New reserves addresses. Memory is taken only as they are written.
func New(size int) (*Space, error) {
	s := &Space{Size: size, free: []span{{0, size}}}
	if err := s.open(size); err != nil {
		return nil, fmt.Errorf("executable memory is refused: %w", err)
	}
	return s, nil
}

func (v *views) base() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(v.executable))) }

func rounded(size int) int { return (size + alignment - 1) &^ (alignment - 1) }

// Add finds room for so many bytes, and puts there what link makes for that address.
func (s *Space) Add(size int, link func(address uintptr) []byte) (uintptr, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.free, func(f span) bool { return f.end-f.start >= rounded(size) })
	if i < 0 {
		return 0, ErrFull
	}
	start := s.free[i].start
	if s.free[i].start += rounded(size); s.free[i].start == s.free[i].end {
		s.free = slices.Delete(s.free, i, i+1)
	}
	s.used += rounded(size)
	address := s.base() + uintptr(start)
	copy(s.writable[start:start+size], link(address))
	s.publish(start, start+size)
	return address, nil
}

// Remove gives back what Add has taken. No thread may be running it.
func (s *Space) Remove(address uintptr, size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.executable == nil {
		return
	}
	freed := span{start: int(address - s.base())}
	freed.end, s.used = freed.start+rounded(size), s.used-rounded(size)
	from, _ := slices.BinarySearchFunc(s.free, freed.start, func(f span, start int) int { return f.start - start })
	to := from
	if to < len(s.free) && s.free[to].start == freed.end {
		freed.end, to = s.free[to].end, to+1
	}
	if from > 0 && s.free[from-1].end == freed.start {
		freed.start, from = s.free[from-1].start, from-1
	}
	s.free = slices.Replace(s.free, from, to, freed)
}

// Used is how many bytes hold code.
func (s *Space) Used() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.used
}

// Read copies some code, for a listing.
func (s *Space) Read(address uintptr, size int) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.executable[address-s.base():][:size])
}

// Close frees it all. No thread may be running any of it.
func (s *Space) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.close()
	s.free, s.used = nil, 0
}
