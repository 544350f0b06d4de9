package remote

import (
	"fmt"
	"strings"
	"time"

	"github.com/gojvm/gojvm/internal/printable"
)

// String is safe for a terminal, as are the other String methods here.
func (v Value) String() string {
	switch text, isText := v.Value.(string); {
	case v.Value == nil:
		return "null"
	case isText && v.Type == "java.lang.String":
		return printable.Quote(text)
	case isText && (v.Type == "char" || v.Type == "java.lang.Character"):
		return "'" + printable.String(text) + "'"
	}
	return printable.String(fmt.Sprint(v.Value))
}

// String gives a line for the call, and one for each of its callees.
func (c *Call) String() string {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = arg.String()
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s [%s] %s(%s)", c.Time.Local().Format("15:04:05.000"), printable.String(c.Thread),
		printable.String(c.Class+"."+c.Method), strings.Join(args, ", "))
	switch e := c.Exception; {
	case e != nil && e.Message != "":
		text.WriteString(" threw " + printable.String(e.Class+": "+e.Message))
	case e != nil:
		text.WriteString(" threw " + printable.String(e.Class))
	case c.Result != nil:
		text.WriteString(" = " + c.Result.String())
	}
	text.WriteString(" (" + milliseconds(c.Duration) + ")")
	for _, callee := range c.Calls {
		fmt.Fprintf(&text, "\n    line %d: %s (%s", callee.Line, printable.String(callee.Class+"."+callee.Method), milliseconds(callee.Duration))
		if callee.Count > 1 {
			fmt.Fprintf(&text, ", %d calls", callee.Count)
		}
		if callee.Threw > 0 {
			fmt.Fprintf(&text, ", %d threw", callee.Threw)
		}
		text.WriteString(")")
	}
	return text.String()
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.3f ms", d.Seconds()*1000) }

// String returns NAMESPACE/NAME.
func (m *Module) String() string { return printable.String(m.Namespace + "/" + m.Name) }

func (w Watch) String() string {
	if w.Methods == 1 {
		return printable.String(w.Pattern) + " (1 method)"
	}
	return fmt.Sprintf("%s (%d methods)", printable.String(w.Pattern), w.Methods)
}
