package sat

import "slices"

// Solve searches for the preferred solution. At a dead end after Steps has passed limit it stops,
// and returns the wish that made the most trouble; forbidding that one lets a later call get further.
func (s *Solver) Solve(limit int) (culprit Var, solved bool) {
	for {
		conflict := s.propagate()
		if conflict == nil {
			if !s.decide() {
				return 0, true
			}
			continue
		}
		latest := s.wishes[s.decisions[len(s.decisions)-1].wish]
		learnt := s.analyze(conflict)
		s.blameGoal(learnt)
		s.learn(learnt)
		if s.Steps > limit {
			return s.mostBlamed(latest), false
		}
	}
}

func (s *Solver) assign(l literal, why cause) {
	v := &s.vars[l.variable()]
	v.cause, v.level = why, int32(len(s.decisions))
	s.truth[l] = true
	s.trail = append(s.trail, l)
}

// decide grants the first wish that is still open, and reports whether there was one.
func (s *Solver) decide() bool {
	for ; s.nextWish < len(s.wishes); s.nextWish++ {
		s.Steps++
		if v := s.wishes[s.nextWish]; !s.truth[v.holds()] && !s.truth[v.fails()] {
			s.decisions = append(s.decisions, decision{s.nextWish, len(s.trail)})
			s.assign(v.holds(), cause{noClause, noLiteral})
			return true
		}
	}
	return false
}

func (s *Solver) backtrack(level int) {
	if level >= len(s.decisions) {
		return
	}
	d := s.decisions[level]
	for _, l := range s.trail[d.trail:] {
		s.truth[l] = false
	}
	s.trail, s.decisions = s.trail[:d.trail], s.decisions[:level]
	s.propagated, s.nextWish = d.trail, d.wish
}

// propagate draws every forced conclusion. It returns the literals of a rule that is broken, or nil.
func (s *Solver) propagate() []literal {
	for ; s.propagated < len(s.trail); s.propagated++ {
		l := s.trail[s.propagated]
		if conflict := s.excludeRivals(l); conflict != nil {
			return conflict
		}
		if conflict := s.visitWatches(l.not()); conflict != nil {
			return conflict
		}
	}
	return nil
}

func (s *Solver) excludeRivals(l literal) []literal {
	v := l.variable()
	if l != v.holds() || s.vars[v].group == 0 {
		return nil
	}
	for _, rival := range s.groups[s.vars[v].group-1] {
		s.Steps++
		switch {
		case rival == v || s.truth[rival.fails()]:
		case s.truth[rival.holds()]:
			return []literal{v.fails(), rival.fails()}
		default:
			s.assign(rival.fails(), cause{noClause, v.fails()})
		}
	}
	return nil
}

func (s *Solver) visitWatches(failed literal) (conflict []literal) {
	watches := s.watches[failed]
	s.Steps += 1 + len(watches)
	kept := watches[:0]
	for _, w := range watches {
		if conflict != nil || s.truth[w.other] {
			kept = append(kept, w)
			continue
		}
		if w.clause != noClause && s.moveWatch(&w, failed) {
			continue
		}
		kept = append(kept, w)
		switch {
		case s.truth[w.other]:
		case !s.truth[w.other.not()]:
			s.assign(w.other, cause{w.clause, failed})
		case w.clause == noClause:
			conflict = []literal{failed, w.other}
		default:
			conflict = s.literals(w.clause)
		}
	}
	s.watches[failed] = kept
	return conflict
}

// moveWatch tries to watch a literal that is not false in place of failed.
// Either way, w.other becomes the clause's other watched literal.
func (s *Solver) moveWatch(w *watch, failed literal) bool {
	literals := s.literals(w.clause)
	if literals[0] == failed {
		literals[0], literals[1] = literals[1], failed
	}
	if w.other = literals[0]; s.truth[w.other] {
		return false
	}
	for i := 2; i < len(literals); i++ {
		s.Steps++
		if l := literals[i]; !s.truth[l.not()] {
			literals[1], literals[i] = l, failed
			s.watches[l] = append(s.watches[l], *w)
			return true
		}
	}
	return false
}

// analyze traces a conflict back to a clause whose first literal is its only one from the latest decision.
func (s *Solver) analyze(conflict []literal) []literal {
	learnt := []literal{noLiteral}
	open, position, pivot := 0, len(s.trail), noLiteral
	for {
		s.Steps += len(conflict)
		for _, l := range conflict {
			v := &s.vars[l.variable()]
			if l == pivot || v.seen || v.level == 0 {
				continue
			}
			if v.seen = true; int(v.level) == len(s.decisions) {
				open++
			} else {
				learnt = append(learnt, l)
			}
		}
		for position--; !s.vars[s.trail[position].variable()].seen; {
			position--
		}
		pivot = s.trail[position]
		v := &s.vars[pivot.variable()]
		v.seen = false
		if open--; open == 0 {
			break
		}
		if conflict = []literal{v.cause.other}; v.cause.clause != noClause {
			conflict = s.literals(v.cause.clause)
		}
	}
	learnt[0] = pivot.not()
	for _, l := range learnt {
		s.vars[l.variable()].seen = false
	}
	return learnt
}

func (s *Solver) level(l literal) int { return int(s.vars[l.variable()].level) }

// learn goes back to where the clause forces its first literal, and adds it.
func (s *Solver) learn(learnt []literal) {
	if len(learnt) == 1 {
		s.backtrack(0)
		s.assign(learnt[0], cause{noClause, noLiteral})
		return
	}
	slices.SortFunc(learnt[1:], func(a, b literal) int { return s.level(b) - s.level(a) })
	s.backtrack(s.level(learnt[1]))
	s.assign(learnt[0], s.attach(learnt))
}

// blameGoal charges a conflict to the least important goal that had a part in it.
func (s *Solver) blameGoal(learnt []literal) {
	last := -1
	for _, l := range learnt {
		if wish := s.decisions[s.level(l)-1].wish; wish < s.goals {
			last = max(last, wish)
		}
	}
	if last >= 0 {
		s.blame[s.wishes[last]]++
	}
}

// mostBlamed returns the goal, not yet refuted, with the most conflicts, or else the fallback.
func (s *Solver) mostBlamed(fallback Var) Var {
	s.backtrack(0)
	culprit, most := fallback, 0
	for _, goal := range s.wishes[:s.goals] {
		if n := s.blame[goal]; n > 0 && n >= most && !s.truth[goal.fails()] {
			culprit, most = goal, n
		}
	}
	clear(s.blame)
	return culprit
}
