package why

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"path"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/loader/callgraph"
)

// The writers leave any failure for Flush to report.

func (s *Step) String() string {
	switch {
	case s.Method == "":
		return s.Class
	case s.Line > 0:
		return fmt.Sprintf("%s.%s(%s:%d)", s.Class, s.Method, cmp.Or(s.File, "Unknown Source"), s.Line)
	}
	return s.Class + "." + s.Method
}

func (s *Step) holder() string { return cmp.Or(s.Coordinates, path.Base(s.Source)) }

func (s *Step) remark() string {
	switch s.By {
	case callgraph.GuessedReceiver:
		return "a guess: only reflection leads to the making of such an object"
	case callgraph.CallBack:
		return "a guess: the JDK may call it on an object that is made there"
	case callgraph.Listed:
		return "a guess: a service file or one of Spring's lists it"
	case callgraph.Reflection:
		return "a guess: it is named, as for reflection"
	}
	return ""
}

func (a *Answer) verdict() string {
	switch {
	case a.Kind == "":
		return a.Target + " is not reached: the deployment has no class, package or jar of that name"
	case !a.Reached:
		return a.Kind + " " + a.Target + " is not reached, unless by reflection on a name that is computed or configured elsewhere"
	case a.Guess:
		return a.Kind + " " + a.Target + " may be reached: every chain rests on a guess"
	}
	return a.Kind + " " + a.Target + " is reached"
}

// WriteText writes each chain from the application down. A step names its jar if that is not the one before.
func WriteText(w *bufio.Writer, answers []Answer) {
	for i, a := range answers {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, printable.String(a.verdict()))
		for j, s := range a.Chain {
			text := s.String()
			if s.Source != "" && (j == 0 || s.Source != a.Chain[j-1].Source) {
				text += "  [" + s.holder() + "]"
			}
			if s.Guess {
				text += "  ← " + s.remark()
			}
			fmt.Fprintln(w, "  "+printable.String(text))
		}
	}
}

// WriteJSON writes one object an answer.
func WriteJSON(w *bufio.Writer, answers []Answer) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, a := range answers {
		_ = encoder.Encode(a)
	}
}

// WriteDOT draws the chains as one graph for Graphviz. Guesses are dashed.
func WriteDOT(w *bufio.Writer, answers []Answer) {
	fmt.Fprintln(w, "digraph why {\n  node [shape=box];")
	ids, drawn := map[string]int{}, map[[2]int]bool{}
	node := func(key string, label ...string) int {
		if ids[key] == 0 {
			ids[key] = len(ids) + 1
			fmt.Fprintf(w, "  n%d [label=%s];\n", ids[key], layout.DOTLabel(label))
		}
		return ids[key]
	}
	for _, a := range answers {
		if !a.Reached {
			node(a.Target, a.verdict())
		}
		from := 0
		for _, s := range a.Chain {
			s.Line = 0
			to, style := node(s.Source+" "+s.String()+s.Descriptor, s.String(), s.holder()), "solid"
			if s.Guess {
				style = "dashed"
			}
			if edge := [2]int{from, to}; from > 0 && !drawn[edge] {
				drawn[edge] = true
				fmt.Fprintf(w, "  n%d -> n%d [style=%s, label=%q];\n", from, to, style, s.By)
			}
			from = to
		}
	}
	fmt.Fprintln(w, "}")
}
