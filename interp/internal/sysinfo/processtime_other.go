//go:build !unix

package sysinfo

import "time"

// ProcessTime is zero where no VM runs.
func ProcessTime() time.Duration { return 0 }
