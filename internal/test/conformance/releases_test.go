//go:build linux && e2e

package conformance_test

import (
	"strconv"
	"testing"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestProgramsOnOtherReleases(t *testing.T) {
	testjdk.Long(t)
	for _, jdk := range testjdk.Runnable() {
		if jdk.Release != testjdk.Default(t).Release {
			t.Run(strconv.Itoa(jdk.Release), func(t *testing.T) { comparePrograms(t, jdk, usualModes) })
		}
	}
}
