//go:build linux

package management

import "github.com/gojvm/gojvm/interp/internal/machine"

// bindCompilation serves CompilationMXBean, which a VM has if it names its compiler in a property.
func bindCompilation(b *machine.Bindings) {
	compiler := b.VM.Compiler()
	if compiler == nil {
		return
	}
	gauge(b, "getTotalCompileTime", func() int64 { return compiler.Usage().Time.Milliseconds() })
}
