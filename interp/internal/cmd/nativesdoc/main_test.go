//go:build linux

package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// column returns the cells of a release's column that are not empty, by module.
func column(page, heading string) map[string]string {
	cells, index := map[string]string{}, -1
	for line := range strings.Lines(page) {
		row := strings.Split(line, "|")
		if index < 0 {
			index = slices.Index(row, " "+heading+" ")
		} else if index < len(row) && strings.Contains(row[index], " of ") {
			cells[row[1]] = row[index]
		}
	}
	return cells
}

// Updates and vendors add and drop natives, so a column is checked only on the build that it names.
func TestPageIsCurrent(t *testing.T) {
	data, err := os.ReadFile("../../../../docs/natives.md")
	require.NoError(t, err)
	written := string(data)
	assert.True(t, strings.HasPrefix(written, introduction) && strings.HasSuffix(written, instructions), "the text is stale")
	for _, jdk := range testjdk.All() {
		if !strings.Contains(written, "`"+buildOf(jdk.JDK)+"`") {
			continue
		}
		c, err := count(jdk.Home)
		require.NoError(t, err)
		want := column(page([]census{c}), c.heading())
		require.NotEmpty(t, want)
		assert.Equal(t, want, column(written, c.heading()), "docs/natives.md is stale for %s:%s", c.build, instructions)
	}
}
