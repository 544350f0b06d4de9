//go:build !linux

package execmem

import "errors"

func (*views) open(int) error { return errors.ErrUnsupported }

func (*views) close() {}

func (*views) publish(_, _ int) {}
