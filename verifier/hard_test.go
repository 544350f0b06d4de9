package verifier_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/internal/test/verifytest"
)

func TestHardMethods(t *testing.T) {
	k := newLinker(t, testjdk.Default(t), nil)
	for _, hard := range verifytest.HardMethods() {
		t.Run(hard.Name, func(t *testing.T) {
			got, _ := k.ours(t, hard.Assemble(t, hard.Major))
			assert.Empty(t, got.Message)

			// The short cuts for large methods must not pass over a fault.
			faulty := hard.Class
			for _, last := range []string{"athrow", "return", "goto loop"} {
				if before, after, found := strings.Cut(hard.Code, last); found {
					faulty.Code = before + "dload_2, " + last + after
					break
				}
			}
			got, _ = k.ours(t, faulty.Assemble(t, hard.Major))
			assert.Contains(t, got.Message, "expected double")
		})
	}
}
