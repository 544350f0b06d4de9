package layout

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/springboot"
)

// A Tree is a loader with its descendants, ready to draw.
type Tree struct {
	id       int
	name     string
	notes    []string
	sources  []string
	wires    []treeWire
	children []*Tree
}

// A treeWire is all the wires from one loader to another.
type treeWire struct {
	to     *Tree
	labels []string
}

// Tree returns the loaders from the bootstrap loader down.
func (l *Layout) Tree() (*Tree, error) {
	var layers springboot.Layers
	if l.Boot != nil {
		var err error
		if layers, err = l.Boot.Layers(); err != nil {
			return nil, err
		}
	}
	nodes := map[*loader.Loader]*Tree{}
	for holder := range l.System.Loaders() { // parents come first
		node := &Tree{id: len(nodes), name: holder.Name(), notes: l.Notes[holder], sources: l.describeSources(holder, layers)}
		nodes[holder] = node
		if parent := nodes[holder.Parent()]; parent != nil {
			parent.children = append(parent.children, node)
		}
	}
	for _, wire := range l.Wires {
		from, to := nodes[wire.From], nodes[wire.To]
		if from == nil || to == nil {
			continue
		}
		i := slices.IndexFunc(from.wires, func(w treeWire) bool { return w.to == to })
		if i < 0 {
			i, from.wires = len(from.wires), append(from.wires, treeWire{to: to})
		}
		from.wires[i].labels = append(from.wires[i].labels, wire.Label)
	}
	root := nodes[l.System.Bootstrap()]
	if jdk := l.System.JDK(); jdk != nil {
		root.notes = []string{fmt.Sprintf("JDK %d at %s", jdk.Release, jdk.Home)}
	}
	return root, nil
}

// describeSources counts the JDK's modules and names the rest.
func (l *Layout) describeSources(holder *loader.Loader, layers springboot.Layers) (lines []string) {
	modules := 0
	for _, s := range holder.Sources() {
		if s.Kind() == classpath.Module {
			modules++
		} else if layer := l.layerOf(s, layers); layer != "" {
			lines = append(lines, s.Location()+"  [layer "+layer+"]")
		} else {
			lines = append(lines, s.Location())
		}
	}
	switch modules {
	case 0:
		return lines
	case 1:
		return slices.Insert(lines, 0, "1 module of the JDK")
	}
	return slices.Insert(lines, 0, fmt.Sprintf("%d modules of the JDK", modules))
}

func (l *Layout) layerOf(s *classpath.Source, layers springboot.Layers) string {
	if layers == nil {
		return ""
	}
	entry, inside := strings.CutPrefix(s.Location(), l.Boot.Root().Location())
	if entry = strings.TrimLeft(entry, "!/"); !inside || entry == "" {
		return ""
	}
	if s.Kind() != classpath.Jar {
		entry += "/"
	}
	return layers.Of(entry)
}

// WriteText draws the tree for a terminal.
func (t *Tree) WriteText(w io.Writer) { t.writeText(w, "", "") }

func (t *Tree) writeText(w io.Writer, branch, indent string) {
	// Notes of several lines go below the name.
	var brief, lines []string
	for _, note := range t.notes {
		if strings.Contains(note, "\n") {
			lines = append(lines, strings.Split(note, "\n")...)
		} else {
			brief = append(brief, note)
		}
	}
	title := t.name
	if brief != nil {
		title += " (" + strings.Join(brief, "; ") + ")"
	}
	fmt.Fprintln(w, branch+printable.String(title))

	lines = append(lines, t.sources...)
	for _, wire := range t.wires {
		for _, label := range wire.labels {
			lines = append(lines, "→ "+wire.to.name+": "+label)
		}
	}
	trunk := "│   "
	if len(t.children) == 0 {
		trunk = "    "
	}
	for _, line := range lines {
		fmt.Fprintln(w, indent+trunk+printable.String(line))
	}
	for i, child := range t.children {
		if i < len(t.children)-1 {
			child.writeText(w, indent+"├─ ", indent+"│  ")
		} else {
			child.writeText(w, indent+"└─ ", indent+"   ")
		}
	}
}

// WriteDOT draws the tree for Graphviz. Solid arrows lead to parents, and dashed ones along wires.
func (t *Tree) WriteDOT(w io.Writer) {
	fmt.Fprintln(w, "digraph loaders {\n  rankdir=BT;\n  node [shape=box];")
	t.writeDOT(w)
	fmt.Fprintln(w, "}")
}

func (t *Tree) writeDOT(w io.Writer) {
	fmt.Fprintf(w, "  n%d [label=%s];\n", t.id, DOTLabel(slices.Concat([]string{t.name}, t.notes, t.sources)))
	for _, wire := range t.wires {
		fmt.Fprintf(w, "  n%d -> n%d [style=dashed, label=%s];\n", t.id, wire.to.id, DOTLabel(wire.labels))
	}
	for _, child := range t.children {
		fmt.Fprintf(w, "  n%d -> n%d;\n", child.id, t.id)
		child.writeDOT(w)
	}
}

// DOTLabel quotes lines, each set flush left. It gives each line a string of
// its own, since Graphviz limits their length.
func DOTLabel(lines []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	var quoted []string
	for line := range strings.SplitSeq(strings.Join(lines, "\n"), "\n") {
		quoted = append(quoted, `"`+escape.Replace(printable.String(line))+`\l"`)
	}
	return strings.Join(quoted, "\n    + ")
}
