package loader

import "context"

// An Explanation tells how a loader searches for a class or resource.
type Explanation struct {
	Steps    []Step
	Found    *Resource  // nil for a miss
	Err      error      // set if a policy ended the search with an error
	Lost     []Resource // the other copies in the sources of any loader, whether hidden by Found or out of sight
	Warnings []string
}

// A Step is one thing that a policy did.
type Step struct {
	Loader   *Loader
	Depth    int    // how many delegations lie between the loader first asked and this one
	Why      string // in the policy's words
	Outcome  Outcome
	To       *Loader // for Delegated and AlreadyAsked
	Location string  // for Found
}

// An Outcome is what came of a Step.
type Outcome string

// The outcomes of steps.
const (
	Found        Outcome = "found"
	Missed       Outcome = "missed"
	Delegated    Outcome = "delegated" // the other loader's steps follow, one level deeper
	AlreadyAsked Outcome = "already asked"
	Failed       Outcome = "failed"
	Noted        Outcome = "noted"
)

// ExplainClass searches for a class as Find does, and records each step. It only
// locates the class file, so it also answers for a class that would fail to load.
func (l *Loader) ExplainClass(ctx context.Context, name string) *Explanation {
	return l.explain(&search{Context: ctx, name: name, isClass: true})
}

// ExplainResource searches as Resource does, and records each step.
func (l *Loader) ExplainResource(ctx context.Context, path string) *Explanation {
	return l.explain(&search{Context: ctx, name: path})
}

// Locate says which file the loader would define a class from, or delegate to another to
// define, without loading it. It is ExplainClass less the lost copies, and returns nil for a miss.
func (l *Loader) Locate(ctx context.Context, name string) *Resource {
	return l.trace(&search{Context: ctx, name: name, isClass: true}).Found
}

func (l *Loader) trace(s *search) *Explanation {
	e := &Explanation{}
	s.explanation = e
	if s.run(l); len(s.found) > 0 {
		e.Found = &s.found[0]
	} else if s.done {
		e.Err = s.err
	}
	return e
}

func (l *Loader) explain(s *search) *Explanation {
	e := l.trace(s)
	path := (&Query{search: s}).Path()
	for holder := range l.system.Loaders() {
		for _, source := range holder.Sources() {
			entry, found := source.Find(path)
			if found && (e.Found == nil || e.Found.Loader != holder || e.Found.Location != entry.Location()) {
				e.Lost = append(e.Lost, Resource{holder, originOf(entry)})
			}
		}
	}
	return e
}
