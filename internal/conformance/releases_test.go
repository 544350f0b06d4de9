//go:build linux && e2e

package conformance_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/gojvm/gojvm/internal/testjdk"
)

func TestProgramsOnOtherReleases(t *testing.T) {
	for _, jdk := range testjdk.All() {
		if slices.Contains([]int{17, 21, 25}, jdk.Release) && jdk.Release != testjdk.Default(t).Release {
			t.Run(strconv.Itoa(jdk.Release), func(t *testing.T) { comparePrograms(t, jdk) })
		}
	}
}
