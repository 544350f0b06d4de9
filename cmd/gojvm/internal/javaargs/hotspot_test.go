package javaargs

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestUnknownFlagsGetAWarning(t *testing.T) {
	assert.Equal(t, []string{"gojvm: warning: Unrecognized VM option 'MaxHeapSise=1g' is ignored", "gojvm: warning: Unrecognized VM option 'Use' is ignored"},
		environment{}.mustParse(t, "-XX:MaxHeapSise=1g -XX:+Use -XX:-UseG1GC -XX:MaxGCPauseMillis=9 -XX:StartFlightRecording:x=y a.Main").Notes)
	assert.Empty(t, environment{}.mustParse(t, "-XX:+Use -XX:+IgnoreUnrecognizedVMOptions a.Main").Notes)
}

// Vendors, updates and processors add a few flags of their own.
func TestKnowsTheFlagsOfInstalledJDKs(t *testing.T) {
	for _, jdk := range testjdk.Runnable() {
		var unknown []string
		flags := regexp.MustCompile(`(?m)^ *\w+ (\w+) +:?=`).FindAllStringSubmatch(jdk.Run(t, "java", "-XX:+PrintFlagsFinal", "-version"), -1)
		require.NotEmpty(t, flags)
		for _, flag := range flags {
			if !isHotSpotFlag(flag[1]) {
				unknown = append(unknown, flag[1])
			}
		}
		assert.Less(t, len(unknown), len(flags)/20, "JDK %d: %s", jdk.Release, unknown)
	}
}
