package verifier

import "github.com/gojvm/gojvm/classfile"

// VerifyInHaste is Verify with inference making haste after that much work.
func VerifyInHaste(class *classfile.Class, env Hierarchy, work int) error {
	b := newBuffers()
	b.inferrer.patience = work
	b.machine.open(class, env, Options{Release: classfile.LatestRelease})
	return b.verify()
}
