// Package dump prints class files, as text in the manner of javap or as JSON.
package dump

import (
	"bufio"
	"cmp"
	"io"
	"iter"

	"github.com/gojvm/gojvm/classfile"
)

// Detail is how much of a class to print.
type Detail int

// The levels of detail.
const (
	Members    Detail = iota // declarations only
	Code                     // and instructions and exception tables
	Everything               // and flags, the constant pool and every attribute
)

// A Printer prints one class, which came from source.
//
// It prints all it can of a malformed class, marking the faults where they are,
// and then returns the first as a [*classfile.FormatError]. Any other error is w's.
type Printer func(w io.Writer, class *classfile.Class, source string, detail Detail) error

// output is what the two formats share.
type output struct {
	w      *bufio.Writer
	class  *classfile.Class
	pool   *classfile.Pool
	detail Detail
	fault  error // the first that was met
}

func newOutput(w io.Writer, class *classfile.Class, detail Detail) output {
	return output{w: bufio.NewWriter(w), class: class, pool: class.Pool, detail: detail}
}

// put writes s as it is. An error sticks, and finish returns it.
func (o *output) put(s string) { _, _ = o.w.WriteString(s) }

// failed reports whether there is a fault, and remembers it.
func (o *output) failed(err error) bool {
	o.fault = cmp.Or(o.fault, err)
	return err != nil
}

func (o *output) finish() error { return cmp.Or(o.w.Flush(), o.fault) }

// attributes yields a table's attributes with their decoded contents, or else an error.
func (o *output) attributes(table classfile.AttributeTable) iter.Seq2[classfile.Attribute, any] {
	return func(yield func(classfile.Attribute, any) bool) {
		for a := range table.Attributes() {
			// Record means nothing elsewhere, and could nest without end.
			var value any = a.Data
			if a.Name != "Record" || table == o.class.AttributeTable {
				var err error
				if value, err = a.Decode(); o.failed(err) {
					value = err
				}
			}
			if !yield(a, value) {
				return
			}
		}
	}
}

// memberAttributes is like attributes, but leaves out a method's body.
func (o *output) memberAttributes(m *classfile.Member) iter.Seq2[classfile.Attribute, any] {
	return func(yield func(classfile.Attribute, any) bool) {
		_, skipCode := m.Code()
		for a, value := range o.attributes(m.AttributeTable) {
			if skipCode && a.Name == "Code" {
				skipCode = false
			} else if !yield(a, value) {
				return
			}
		}
	}
}
