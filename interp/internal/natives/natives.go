//go:build linux

// Package natives gathers the Go side of the JDK's class library. Each package
// beneath it serves one family of classes, with a file for each class or two.
package natives

import (
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/absent"
	"github.com/gojvm/gojvm/interp/internal/natives/attach"
	"github.com/gojvm/gojvm/interp/internal/natives/awt"
	"github.com/gojvm/gojvm/interp/internal/natives/bootstraps"
	"github.com/gojvm/gojvm/interp/internal/natives/files"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
	"github.com/gojvm/gojvm/interp/internal/natives/instrument"
	"github.com/gojvm/gojvm/interp/internal/natives/intrinsics"
	"github.com/gojvm/gojvm/interp/internal/natives/jimage"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/interp/internal/natives/management"
	"github.com/gojvm/gojvm/interp/internal/natives/misc"
	"github.com/gojvm/gojvm/interp/internal/natives/mount"
	"github.com/gojvm/gojvm/interp/internal/natives/overlay"
	"github.com/gojvm/gojvm/interp/internal/natives/perf"
	"github.com/gojvm/gojvm/interp/internal/natives/process"
	"github.com/gojvm/gojvm/interp/internal/natives/sockets"
	"github.com/gojvm/gojvm/interp/internal/natives/stackwalk"
	"github.com/gojvm/gojvm/interp/internal/natives/strictmath"
	"github.com/gojvm/gojvm/interp/internal/natives/zip"
)

// Registry returns every method that is written in Go.
func Registry() *machine.Registry {
	r := &machine.Registry{}
	for _, register := range []func(*machine.Registry){
		sockets.Register,
		process.Register,
		host.Register,
		lang.Register,
		absent.Register,
		awt.Register,
		management.Register,
		instrument.Register,
		attach.Register,
		stackwalk.Register,
		perf.Register,
		strictmath.Register,
		intrinsics.Register,
		jimage.Register,
		zip.Register,
		mount.Register,
		bootstraps.Register,
		misc.Register,
		files.Register,
		overlay.Register,
	} {
		register(r)
	}
	return r
}
