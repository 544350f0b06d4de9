package loader

import (
	"context"
	"errors"
	"io/fs"

	"github.com/gojvm/gojvm/classpath"
)

// A Policy says where a loader looks, and in what order. Search may be called from many goroutines at once.
type Policy interface {
	// Search takes the policy's steps; see Query.
	Search(q *Query)
}

// A Lister is a Policy that can say what it reads, which Loader.Sources reports.
type Lister interface {
	// Sources returns the loader's own jars and folders, in search order.
	Sources() []*classpath.Source
}

func sourcesOf(p Policy) []*classpath.Source {
	if lister, ok := p.(Lister); ok {
		return lister.Sources()
	}
	return nil
}

// PolicyFunc makes a Policy of a function.
type PolicyFunc func(q *Query)

// Search calls f.
func (f PolicyFunc) Search(q *Query) { f(q) }

// LoadFunc is a Policy that does its own loading, as a ClassLoader written in Java does:
// it returns a class that it or another loader defined, or an error that matches
// ErrNotFound. It finds no resources.
type LoadFunc func(ctx context.Context, l *Loader, name string) (*Class, error)

// Search calls f if a class is wanted.
func (f LoadFunc) Search(q *Query) {
	if q.IsClass() {
		q.Answer(f(q.Context(), q.loader, q.Name()))
	}
}

// BytesFunc is a Policy that asks the parent first and then gets the bytes of a class
// from the function, whose error matches fs.ErrNotExist or ErrNotFound if it has none.
type BytesFunc func(name string) ([]byte, error)

// Search asks the parent, then f.
func (f BytesFunc) Search(q *Query) {
	if q.Loaded() || q.Delegate(q.loader.parent, "parent first") || !q.IsClass() {
		return
	}
	switch data, err := f(q.Name()); {
	case err == nil:
		q.Define(data, "", "its own bytes")
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotFound):
		q.record(Step{Why: "its own bytes", Outcome: Missed})
	default:
		q.Fail(err)
	}
}

// ParentFirst returns the policy of URLClassLoader: the parent, then the path. The caller closes the path.
func ParentFirst(path *classpath.Path) Policy { return pathPolicy{path, true} }

// ChildFirst returns a policy that tries the path, then the parent. Classes in java.* always come from the parent.
func ChildFirst(path *classpath.Path) Policy { return pathPolicy{path, false} }

type pathPolicy struct {
	path        *classpath.Path
	parentFirst bool
}

func (p pathPolicy) Search(q *Query) {
	parent := q.loader.parent
	if p.parentFirst || q.loader.prohibits(q.Name()) {
		_ = q.Loaded() || q.Delegate(parent, "parent first") || q.FindSealed(p.path, "its own path")
	} else {
		_ = q.Loaded() || q.FindSealed(p.path, "its own path first") || q.Delegate(parent, "then the parent")
	}
}

func (p pathPolicy) Sources() []*classpath.Source { return p.path.Sources() }

// Transforming returns a policy that searches as p does, and passes the bytes of each class
// that the loader is about to define through transform: to decrypt or instrument them, say.
func Transforming(p Policy, transform func(name string, data []byte) ([]byte, error)) Policy {
	return transforming{p, transform}
}

type transforming struct {
	policy    Policy
	transform func(name string, data []byte) ([]byte, error)
}

func (t transforming) Search(q *Query) {
	inner := *q
	inner.transform = t.transform
	if outer := q.transform; outer != nil {
		inner.transform = func(name string, data []byte) ([]byte, error) {
			data, err := t.transform(name, data)
			if err != nil {
				return nil, err
			}
			return outer(name, data)
		}
	}
	t.policy.Search(&inner)
}

func (t transforming) Sources() []*classpath.Source { return sourcesOf(t.policy) }
