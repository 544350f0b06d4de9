package linkage

import (
	"slices"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader/internal/graph"
)

// A faultKey identifies the faults that make one finding.
type faultKey struct {
	class                *graph.Class
	in                   *graph.Node
	kind, target, member string
}

// reportSuspects makes a finding of each fault, by the first rule that applies.
func (c *checker) reportSuspects() {
	reported := map[faultKey]int{}
	for _, s := range c.suspects {
		rule := &rules[slices.IndexFunc(rules, func(r rule) bool { return r.applies != nil && r.applies(c, s) })]
		// One finding stands for a method's repeats of a fault, and the first that is an error takes precedence.
		key := faultKey{s.class, s.in, s.err.Kind, s.target.name, s.err.Member + s.err.Descriptor}
		if s.in == nil && key.member != "" {
			key = faultKey{class: s.class, member: key.member}
		}
		switch earlier, repeated := reported[key]; {
		case !repeated:
			reported[key] = len(c.report.Findings)
			c.report.Findings = append(c.report.Findings, rule.judge(c.finding(s)))
		case rule.Severity == Error && c.report.Findings[earlier].Severity != Error:
			c.report.Findings[earlier] = rule.judge(c.finding(s))
		}
	}
}

func (c *checker) finding(s *suspect) Finding {
	f := Finding{
		Error: s.err.Kind, Class: binary(s.class.Name), Target: binary(s.target.name), Message: cf.DecodeString(s.err.Message),
		From: describe(s.class.Home), To: s.target.artifact(),
	}
	if f.Member = cf.DecodeString(s.err.Member + s.err.Descriptor); f.Member != "" && s.err.Descriptor[0] != '(' {
		f.Member = cf.DecodeString(s.err.Member + ":" + s.err.Descriptor)
	}
	if s.in != nil {
		f.At = new(frameOf(s.in, s.pc))
	}
	if s.reached {
		f.Chain = slices.DeleteFunc(c.chain(s.via), func(frame Frame) bool { return frame == Frame{Class: f.Class} })
	}
	c.explain(s, &f)
	if s.declaration != nil && f.Hint == "" {
		f.Hint = "reflection on the class loads what the declaration of " + cf.DecodeString(s.declaration.String()) + " names"
	}
	return f
}

// frameOf returns the place of an instruction in a method's node.
func frameOf(n *graph.Node, pc int) Frame {
	return Frame{binary(n.Class.Name), cf.DecodeString(n.Method.Name()), cf.DecodeString(n.Class.Loaded.File().SourceFile()), n.Line(pc)}
}

// chain lists the callers on a path, from the nearest back to the first that is the application's.
func (c *checker) chain(p graph.Route) (frames []Frame) {
	const longest = 200
	for seen := map[*graph.Node]bool{}; p.From != nil && !seen[p.From] && len(frames) < longest; p = c.State(p.From).Via {
		n := p.From
		switch seen[n] = true; {
		case n.Class == nil:
		case n.Method != nil:
			if frames = append(frames, frameOf(n, int(p.PC))); n.Class.Role == graph.Own {
				return frames
			}
		case n == &n.Class.Reflected || c.State(n).Via.From == nil && n.Class.Role != graph.Library:
			frames = append(frames, Frame{Class: binary(n.Class.Name)})
		}
	}
	return frames
}
