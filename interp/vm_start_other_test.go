//go:build !linux || !(amd64 || arm64)

package interp_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojvm/gojvm/interp"
)

func TestUnsupported(t *testing.T) {
	_, err := interp.New(interp.Config{})
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}
