package passes

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// maxCells bounds a memory, so that time stays linear in the size of a function.
const maxCells = 40

// A memory lists the fields and elements whose content is known, the latest last.
type memory []cell

type cell struct {
	place
	alias ssa.Alias
	value *ssa.Value
}

type place struct {
	base, index *ssa.Value
	offset      int64
	kind        heap.Kind
}

func placeOf(access *ssa.Value) place {
	return place{access.Args[0], access.Index(), access.Int, access.Mem}
}

func (m memory) find(load *ssa.Value) *ssa.Value {
	at := placeOf(load)
	for i := len(m) - 1; i >= 0; i-- {
		if m[i].place == at {
			return m[i].value
		}
	}
	return nil
}

func (m *memory) remember(access, value *ssa.Value) {
	at := placeOf(access)
	if access.Alias == 0 && access.Op == ssa.Store {
		*m = slices.DeleteFunc(*m, func(c cell) bool {
			return c.alias == 0 && c.offset == at.offset && c.base.Op != ssa.New || c.place == at
		})
	}
	if len(*m) == maxCells {
		*m = slices.Delete(*m, 0, maxCells/4)
	}
	*m = append(*m, cell{at, access.Alias, value})
}

func (m *memory) forget(changes ssa.Alias) {
	if changes != 0 {
		*m = slices.DeleteFunc(*m, func(c cell) bool { return c.alias&changes != 0 })
	}
}

func (m *memory) keepCommon(other memory) {
	*m = slices.DeleteFunc(*m, func(c cell) bool { return !slices.Contains(other, c) })
}
