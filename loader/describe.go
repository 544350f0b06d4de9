package loader

import (
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// This file words classes, members and loaders the way HotSpot's messages do.

// String describes the loader as error messages do: 'app', or com.Foo @1b6d3586.
func (l *Loader) String() string {
	if describe := l.system.hooks.DescribeLoader; describe != nil && !l.isBuiltIn() {
		if text := describe(l); text != "" {
			return text
		}
	}
	return "'" + l.name + "'"
}

// String describes the module as error messages do: "module java.base", or "unnamed module @0x1b6d3586".
func (m *Module) String() string {
	if m.IsNamed() {
		return "module " + m.name
	}
	id := uint32(m.id)
	if hash := m.loader.system.hooks.ModuleHash; hash != nil {
		id = hash(m)
	}
	return fmt.Sprintf("unnamed module @%#x", id)
}

// Whereabouts says where classes live, for the end of an error message:
// "A and B are in unnamed module of loader 'app'", or a clause for each if their modules differ.
func Whereabouts(a, b *Class) string {
	if a.module == b.module {
		return fmt.Sprintf("%s and %s are in %s", a, b, b.home())
	}
	return fmt.Sprintf("%s is in %s; %s is in %s", a, a.home(), b, b.home())
}

func (c *Class) home() string {
	m, text := c.module, "unnamed module"
	if m.IsNamed() {
		text = "module " + m.name
		ofJDK := strings.HasPrefix(m.location, "jrt:/java.") ||
			strings.HasPrefix(m.location, "jrt:/jdk.") && m.loader != m.loader.system.app
		if m.version != "" && !ofJDK {
			text += "@" + m.version
		}
	}
	return text + " of loader " + c.loader.String()
}

// lineage says where a class lives and, since constraint violations hang on it, who its loader's parent is.
func (c *Class) lineage() string {
	text := c.String() + " is in " + c.home()
	if !c.loader.isBuiltIn() {
		text += ", parent loader " + c.loader.parent.String()
	}
	return text
}

func (c *Class) kind() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.flags&accAbstract != 0:
		return "abstract class"
	}
	return "class"
}

// signature gives "void a.B.run(int, java.lang.String)"; qualifier is "a.B." or empty.
func signature(qualifier, name, descriptor string) string {
	var params []string
	for t := range classfile.ParamTypes(descriptor) {
		params = append(params, t.String())
	}
	return fmt.Sprintf("%s %s%s(%s)", classfile.ReturnType(descriptor), qualifier, name, strings.Join(params, ", "))
}

// when returns word if the condition holds.
func when(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}
