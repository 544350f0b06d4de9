//go:build linux

package process

import (
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the package's natives.
func Register(r *machine.Registry) {
	r.Class("java/lang/ProcessEnvironment", bindProcessEnvironment)
	r.Class("java/lang/ProcessImpl", bindProcessImpl)
	r.Class("java/lang/ProcessHandleImpl", bindProcessHandleImpl)
	r.Class("java/lang/ProcessHandleImpl$Info", bindProcessInfo)
	r.Class("java/util/TimeZone", bindTimeZone)
	r.Class("com/sun/security/auth/module/UnixSystem", bindUnixSystem)
	r.Class("jdk/internal/platform/CgroupMetrics", bindCgroupMetrics)
}
