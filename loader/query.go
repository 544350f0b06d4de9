package loader

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
)

// A Query is one request to a Policy, for a class or a resource. The policy takes
// steps by calling its methods in order, and returns when one reports true, which
// means that the search is over: it has an answer, or has failed for good. To return
// sooner is to report a miss. The same steps serve to load a class, to list all
// copies of a resource, and to explain; each takes a few words on why, for explanations.
//
// A Query is valid only during the call of Search.
type Query struct {
	search    *search
	loader    *Loader
	outer     *Query // of the loader that delegated to this one
	depth     int
	transform func(name string, data []byte) ([]byte, error)
}

// A search is the state that the queries for one name share. It is also
// their context, so that searches begun by policies and hooks can be counted.
type search struct {
	context.Context
	nesting int

	name, path            string
	isClass, all, ownOnly bool
	explanation           *Explanation // if set, nothing is defined

	asked     []visit
	askedRoom [4]visit
	done      bool
	class     *Class
	found     []Resource
	err       error
}

type visit struct {
	loader *Loader
	whole  bool // by its own policy, not by DelegateWith
}

type searchKey struct{}

func (s *search) Value(key any) any {
	if key == (searchKey{}) {
		return s
	}
	return s.Context.Value(key)
}

func (s *search) run(l *Loader) {
	if outer, ok := s.Context.Value(searchKey{}).(*search); ok {
		s.nesting = outer.nesting + 1
	}
	switch {
	case s.nesting > 2*maxDepth:
		s.err = tooDeep(s.name, true)
	case s.isClass && (s.name == "" || strings.ContainsAny(s.name, ".;[")): // JVMS §4.2.1
	default:
		s.asked = append(s.askedRoom[:0], visit{l, true})
		l.policy.Search(&Query{search: s, loader: l})
	}
}

// Context returns the context to pass to any call that may load.
func (q *Query) Context() context.Context { return q.search }

// Loader returns the loader whose policy is being asked, and which defines what Find finds.
func (q *Query) Loader() *Loader { return q.loader }

// IsClass reports whether a class is wanted, as opposed to a resource.
func (q *Query) IsClass() bool { return q.search.isClass }

// Name returns the internal name of the class, or the path of the resource.
func (q *Query) Name() string { return q.search.name }

// Path returns the name of the file that is wanted, such as "a/B.class".
func (q *Query) Path() string {
	s := q.search
	if !s.isClass {
		return s.name
	}
	if s.path == "" {
		s.path = classfile.DecodeString(s.name) + ".class"
	}
	return s.path
}

// Package returns the package of the class or resource, such as "a/b".
func (q *Query) Package() string { return packageOf(q.search.name) }

// Explaining reports whether the steps are being recorded, so that costly wording is worth its while.
func (q *Query) Explaining() bool { return q.search.explanation != nil }

// Hits returns how many answers the search has so far. When every copy of a resource
// is wanted, steps report false even if they find one, and this tells whether they did.
func (q *Query) Hits() int {
	if q.search.class != nil {
		return 1
	}
	return len(q.search.found)
}

// Loaded answers with the class that the loader already has under that name, if any.
// An explanation passes over this step, to show how the class came to be loaded.
func (q *Query) Loaded() bool {
	if s := q.search; !s.done && s.isClass && s.explanation == nil {
		s.class = q.loader.classes.get(s.name)
		if s.class != nil {
			s.err, s.done = nil, true
		}
	}
	return q.search.done
}

// Delegate asks another loader. One that this search has already asked is a miss, so delegation may have cycles.
func (q *Query) Delegate(to *Loader, why string) bool {
	return q.delegate(visit{to, true}, to.policy, why)
}

// DelegateWith is Delegate, with the other loader following the given policy in place of its own.
// An OSGi bundle, for one, takes fewer steps for others than for itself.
func (q *Query) DelegateWith(to *Loader, policy Policy, why string) bool {
	return q.delegate(visit{to, false}, policy, why)
}

func (q *Query) delegate(v visit, policy Policy, why string) bool {
	s := q.search
	if s.done || s.ownOnly {
		return s.done
	}
	if slices.Contains(s.asked, v) || q.isWithin(v.loader) {
		q.record(Step{Why: why, Outcome: AlreadyAsked, To: v.loader})
		return false
	}
	s.asked = append(s.asked, v)
	q.record(Step{Why: why, Outcome: Delegated, To: v.loader})
	policy.Search(&Query{search: s, loader: v.loader, outer: q, depth: q.depth + 1})
	return s.done
}

func (q *Query) isWithin(l *Loader) bool {
	for ; q != nil; q = q.outer {
		if q.loader == l {
			return true
		}
	}
	return false
}

// A Finder is a place to look in: a *classpath.Source, a *classpath.Path, or one's own.
// If it also has a method FindAll like that of Path, it is used when all copies are wanted.
type Finder interface {
	Find(path string) (classpath.Entry, bool)
}

type allFinder interface {
	FindAll(path string) []classpath.Entry
}

// Find looks in one of the loader's own places. A class found there is defined by the loader.
func (q *Query) Find(in Finder, why string) bool {
	if entry, found := q.look(in, why); found {
		q.defineEntry(entry, DefineOptions{})
	}
	return q.search.done
}

// FindSealed is Find for loaders that honor the manifest header Sealed, as URLClassLoader does.
func (q *Query) FindSealed(in Finder, why string) bool {
	if entry, found := q.look(in, why); found {
		q.defineSealed(entry)
	}
	return q.search.done
}

// look deals with resources and explanations, and reports true if there is a class to define.
func (q *Query) look(in Finder, why string) (classpath.Entry, bool) {
	s := q.search
	if s.done {
		return classpath.Entry{}, false
	}
	entry, found := in.Find(q.Path())
	switch many, hasMany := in.(allFinder); {
	case !found:
		q.record(Step{Why: why, Outcome: Missed})
	case s.isClass && s.explanation == nil:
		return entry, !q.Loaded()
	case s.all && hasMany:
		for _, entry := range many.FindAll(q.Path()) {
			q.hit(Resource{q.loader, originOf(entry)}, why)
		}
	default:
		q.hit(Resource{q.loader, originOf(entry)}, why)
	}
	return entry, false
}

func (q *Query) hit(r Resource, why string) {
	q.record(Step{Why: why, Outcome: Found, Location: r.Location})
	q.search.found = append(q.search.found, r)
	q.search.done = !q.search.all
}

func (q *Query) defineSealed(entry classpath.Entry) {
	if err := q.loader.checkSeal(q.Name(), entry.Source()); err != nil {
		q.Fail(err)
		return
	}
	q.defineEntry(entry, DefineOptions{})
}

func (q *Query) defineEntry(entry classpath.Entry, opts DefineOptions) {
	data, err := entry.Read()
	if err != nil {
		unreadable := q.loader.notFound(q.Name())
		unreadable.Detail = err
		q.Fail(unreadable)
		return
	}
	opts.Source = originOf(entry)
	q.define(data, opts)
}

// Define answers a query for a class with bytes that the policy made or fetched itself.
// The location says where from, for people. For a resource it does nothing.
func (q *Query) Define(data []byte, location, why string) bool {
	switch origin := (Origin{Location: location}); {
	case !q.IsClass() || q.Loaded():
	case q.Explaining():
		q.hit(Resource{q.loader, origin}, why)
	default:
		q.define(data, DefineOptions{Source: origin})
	}
	return q.search.done
}

// define lets goroutines race: the first definition wins, and the others take it as their answer.
func (q *Query) define(data []byte, opts DefineOptions) {
	s := q.search
	s.done = true
	if q.transform != nil {
		if data, s.err = q.transform(s.name, data); s.err != nil {
			return
		}
	}
	s.class, _, s.err = q.loader.define(s, s.name, data, opts)
}

// Answer takes the outcome of loading the class by other means, such as a ClassLoader written
// in Java. A nil class with no error, or with one that matches ErrNotFound, is a miss.
func (q *Query) Answer(c *Class, err error) bool {
	switch s := q.search; {
	case s.done || !s.isClass:
	case err != nil && !errors.Is(err, ErrNotFound):
		q.Fail(err)
	case err != nil || c == nil:
		q.record(Step{Why: "its own code", Outcome: Missed})
		if q.outer == nil {
			s.err = err // stands unless a later step does better
		}
	case s.explanation != nil:
		q.hit(Resource{c.loader, c.origin}, "its own code")
	default:
		s.class, s.err, s.done = c, nil, true
	}
	return q.search.done
}

// Fail ends the whole search with an error, which the caller gets unchanged. It reports true.
func (q *Query) Fail(err error) bool {
	if s := q.search; !s.done {
		s.err, s.done = err, true
		if q.Explaining() {
			q.record(Step{Why: err.Error(), Outcome: Failed})
		}
	}
	return true
}

// Note adds a remark to an explanation, such as why a step does not apply or why a miss is final.
func (q *Query) Note(text string) {
	if !q.search.done {
		q.record(Step{Why: text, Outcome: Noted})
	}
}

// Warn adds a caveat to an explanation, such as that the real system's answer hangs on directory order.
func (q *Query) Warn(text string) {
	if e := q.search.explanation; e != nil && !slices.Contains(e.Warnings, text) {
		e.Warnings = append(e.Warnings, text)
	}
}

func (q *Query) record(step Step) {
	if e := q.search.explanation; e != nil {
		step.Loader, step.Depth = q.loader, q.depth
		e.Steps = append(e.Steps, step)
	}
}
