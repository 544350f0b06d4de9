//go:build race && linux && (amd64 || arm64) && !portable

package interp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojvm/gojvm/interp"
)

func TestRaceDetectorSeesCompiledCodeSynchronize(t *testing.T) {
	t.Setenv("GOJVM_COMPILER", "check,calls=50")
	turns := classIn(t, startVM(t, interp.Config{}), "Turns")
	for _, method := range []string{"byMonitor", "byStaticVolatile", "byVolatile", "byAtomic"} {
		t.Run(method, func(t *testing.T) { assert.Equal(t, int32(999), natural(turns.Call(t.Context(), method))) })
	}
}

func TestRaceDetectorSeesCompiledCodeFindNewCode(t *testing.T) {
	t.Setenv("GOJVM_COMPILER", "check,calls=50")
	for name, calls := range map[string]int{"dispatch entry": 1, "version": 1000} {
		t.Run(name, func(t *testing.T) {
			turns, seen := classIn(t, startVM(t, interp.Config{}), "Turns"), make(chan any)
			go func() { seen <- natural(turns.Call(t.Context(), "poll")) }()
			must(turns.Call(t.Context(), "choose", calls))
			assert.Equal(t, int32(4), <-seen)
		})
	}
}
