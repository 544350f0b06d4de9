// Package sat finds the preferred solution of a set of boolean rules, by search with clause learning.
//
// Every rule holds when all variables are false, so a solution always exists. The solver returns
// the one that is true as early as possible in the order of the caller's wishes.
package sat

import "slices"

// A Var is a boolean variable.
type Var int32

// A literal is a variable (2v) or its negation (2v+1).
type literal int32

func (v Var) holds() literal    { return literal(v << 1) }
func (v Var) fails() literal    { return literal(v<<1 | 1) }
func (l literal) not() literal  { return l ^ 1 }
func (l literal) variable() Var { return Var(l >> 1) }

// A clause is the offset in Solver.clauses of a count, followed by that many literals of which one
// must be true. The first two are watched.
type clause int32

// A cause is why a variable has its value: a longer clause, or else a single false literal.
type cause struct {
	clause clause
	other  literal
}

const (
	noClause  clause  = -1
	noLiteral literal = -1
)

type variable struct {
	cause cause
	level int32
	group int32 // index in Solver.groups, plus one
	seen  bool  // during analysis
}

// A watch asks for a visit when a literal becomes false, unless other is true.
// A clause of two literals is nothing but its watches.
type watch = cause

// A Solver holds rules and the state of the search. The zero value is ready to use.
type Solver struct {
	// Steps counts the work done. Unlike time, it is the same in every run.
	Steps int

	vars    []variable
	truth   []bool // by literal; neither of a variable's literals is true until it is assigned
	watches [][]watch
	clauses []literal
	groups  [][]Var

	wishes []Var
	goals  int         // how many of the first wishes may be blamed
	blame  map[Var]int // conflicts by goal, since the last time the search was cut short

	trail      []literal
	propagated int
	decisions  []decision
	nextWish   int
}

type decision struct{ wish, trail int }

// NewVar adds a variable. Unless it is wished for, it is true only if a rule forces it.
func (s *Solver) NewVar() Var {
	s.vars = append(s.vars, variable{})
	s.truth = append(s.truth, false, false)
	s.watches = append(s.watches, nil, nil)
	return Var(len(s.vars) - 1)
}

// Prefer sets the wishes: variables to make true where the rules and earlier wishes allow, goals first.
func (s *Solver) Prefer(goals, others []Var) {
	s.wishes, s.goals, s.blame = slices.Concat(goals, others), len(goals), map[Var]int{}
}

// True reports a variable's value in the last solution. Adding a rule discards that solution.
func (s *Solver) True(v Var) bool { return s.truth[v.holds()] }

// AtMostOne lets no two of the variables be true. A variable may be in only one such group.
func (s *Solver) AtMostOne(group []Var) {
	s.groups = append(s.groups, group)
	for _, v := range group {
		s.vars[v].group = int32(len(s.groups))
	}
}

// Require adds the rule that when all the premises are true, so is one of the conclusions; with no
// conclusion it forbids the premises. There must be a premise, and several conclusions must all be wishes.
func (s *Solver) Require(premises []Var, conclusions ...Var) {
	s.backtrack(0)
	literals := make([]literal, 0, 8)
	for _, v := range premises {
		if s.truth[v.fails()] {
			return
		}
		literals = append(literals, v.fails())
	}
	for _, v := range conclusions {
		if !s.truth[v.fails()] {
			literals = append(literals, v.holds())
		}
	}
	slices.Sort(literals)
	if literals = slices.Compact(literals); len(literals) == 1 {
		s.assign(literals[0], cause{noClause, noLiteral})
	} else {
		s.attach(literals)
	}
}

// attach stores a clause of two or more literals, and returns it as a cause of its first.
func (s *Solver) attach(literals []literal) cause {
	c, first, second := noClause, literals[0], literals[1]
	if len(literals) > 2 {
		c = clause(len(s.clauses))
		s.clauses = append(append(s.clauses, literal(len(literals))), literals...)
	}
	s.watches[first] = append(s.watches[first], watch{c, second})
	s.watches[second] = append(s.watches[second], watch{c, first})
	return cause{c, second}
}

func (s *Solver) literals(c clause) []literal { return s.clauses[c+1:][:s.clauses[c]] }
