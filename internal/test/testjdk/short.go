package testjdk

import "testing"

// Long marks a test that -short leaves out.
func Long(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too long for -short")
	}
}
