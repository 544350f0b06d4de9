package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHelpFitsAScreenAndNamesEveryCommand(t *testing.T) {
	assert.Less(t, strings.Count(usage, "\n"), 24)
	for line := range strings.SplitSeq(usage+extraUsage, "\n") {
		assert.LessOrEqual(t, len(line), 80, line)
	}
	for name := range subcommands() {
		assert.Contains(t, usage, "\n  "+name+" ")
	}
}
