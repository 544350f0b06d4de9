package verifier

import (
	"cmp"
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

// This file imitates an accident of HotSpot: the order in which it verifies a class's methods.
// Without it the same classes would be rejected. But for one with faults in several methods, the error
// could name another method than java's does, or be a VerifyError where java has a NoClassDefFoundError.

// An orderedMethod is a method's index, and the rank of its name.
type orderedMethod struct{ index, rank int }

// fewMethods is the most methods for which the order among overloads is worth predicting.
const fewMethods = 16

// orderMethods predicts the order of HotSpot's method table, which decides the error for a class
// with faults in several methods. That table is sorted by the addresses of the names.
func (m *machine) orderMethods() []orderedMethod {
	methods := m.file.Methods
	m.order = m.order[:0]
	for i := range methods {
		m.order = append(m.order, orderedMethod{i, m.rankOfName(&methods[i])})
	}
	if len(methods) <= fewMethods {
		quicksort(m.order)
	} else {
		slices.SortStableFunc(m.order, func(a, b orderedMethod) int { return cmp.Compare(a.rank, b.rank) })
	}
	return m.order
}

// rankOfName stands for the name's address. Names that the JVM has built in come first, then
// those that it starts with. New ones are mostly allocated in the order of the constant pool.
func (m *machine) rankOfName(method *classfile.Member) int {
	const firstNew = 1 << 30
	builtIn := [...]string{"<init>", "<clinit>", "finalize", "equals", "toString", "hashCode", "clone"}
	name := method.Name()
	if rank := slices.Index(builtIn[:], name); rank >= 0 {
		return rank
	}
	if m.opts.StartupName != nil {
		if turn, known := m.opts.StartupName(name); known {
			return len(builtIn) + turn
		}
	}
	return firstNew + method.NameIndex()
}

// quicksort is Hoare's, around the median of three. It is not stable, and leaves overloads as HotSpot's sort does.
func quicksort(s []orderedMethod) {
	if len(s) < 2 {
		return
	}
	low, middle, high := 0, len(s)/2, len(s)-1
	for _, pair := range [...][2]int{{low, middle}, {low, high}, {middle, high}} {
		if a, b := &s[pair[0]], &s[pair[1]]; a.rank > b.rank {
			*a, *b = *b, *a
		}
	}
	if len(s) <= 3 {
		return
	}
	for pivot := s[middle].rank; ; {
		switch {
		case s[low].rank < pivot:
			low++
		case s[high].rank > pivot:
			high--
		case low < high:
			s[low], s[high] = s[high], s[low]
			low, high = low+1, high-1
		default:
			quicksort(s[:high+1])
			quicksort(s[high+1:])
			return
		}
	}
}
