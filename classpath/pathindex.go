package classpath

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// indexThreshold is the number of sources below which asking each is cheaper
// than indexing all their names.
const indexThreshold = 5

// A pathIndex says which archives may hold a name. It only filters: the
// sources decide. Its slices are only appended to, so a search holds no lock.
type pathIndex struct {
	covered  int // sources indexed so far
	seed     maphash.Seed
	chains   map[uint64]chain // by hash of the name
	postings []posting
	others   []int32 // sources that are not archives, and so are always asked
}

// A chain is a list of postings, in search order.
type chain struct{ first, last int32 }

type posting struct {
	source int32
	next   int32 // 0 ends the chain; accessed atomically
}

func (x *pathIndex) hash(name string) uint64 {
	return maphash.String(x.seed, strings.TrimSuffix(name, "/"))
}

// cover indexes the sources that are new.
func (x *pathIndex) cover(sources []*Source) {
	if x.chains == nil {
		names := 0
		for _, s := range sources {
			if s.kind == Jar {
				names += len(s.store.(*zipStore).offsets)
			}
		}
		x.seed, x.chains, x.postings = maphash.MakeSeed(), make(map[uint64]chain, names), make([]posting, 1, names+1)
	}
	for ; x.covered < len(sources); x.covered++ {
		s, position := sources[x.covered], int32(x.covered)
		z, ok := s.store.(*zipStore)
		if !ok {
			x.others = append(x.others, position)
			continue
		}
		for i := range z.offsets {
			if name, ok := strings.CutPrefix(z.header(i).name(), s.prefix); ok {
				x.post(name, position)
				if base, ok := s.unversioned(name); ok {
					x.post(base, position)
				}
			}
		}
		if len(s.versions) > 0 {
			x.post("", position) // a version folder stands in for the root
		}
	}
}

func (x *pathIndex) post(name string, source int32) {
	key, added := x.hash(name), int32(len(x.postings))
	c, known := x.chains[key]
	switch {
	case !known:
		c.first = added
	case x.postings[c.last].source == source:
		return
	default:
		atomic.StoreInt32(&x.postings[c.last].next, added)
	}
	c.last = added
	x.chains[key] = c
	x.postings = append(x.postings, posting{source: source})
}

// A search walks the sources that may hold one name, in order.
type search struct {
	sources  []*Source
	indexed  bool
	postings []posting
	posting  int32
	others   []int32
}

func (p *Path) search(name string) search {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if len(p.sources) < indexThreshold {
		return search{sources: p.sources}
	}
	x := &p.index
	for x.covered < len(p.sources) {
		p.mu.RUnlock()
		p.mu.Lock()
		x.cover(p.sources)
		p.mu.Unlock()
		p.mu.RLock()
	}
	return search{p.sources, true, x.postings, x.chains[x.hash(name)].first, x.others}
}

// next returns nil after the last source.
func (s *search) next() (source *Source) {
	// A posting past the end was added after the search began.
	posted := s.posting != 0 && int(s.posting) < len(s.postings)
	switch {
	case !s.indexed && len(s.sources) > 0:
		source, s.sources = s.sources[0], s.sources[1:]
	case len(s.others) > 0 && (!posted || s.others[0] < s.postings[s.posting].source):
		source, s.others = s.sources[s.others[0]], s.others[1:]
	case posted:
		at := &s.postings[s.posting]
		source, s.posting = s.sources[at.source], atomic.LoadInt32(&at.next)
	}
	return source
}
