package progress

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLineIsDrawnAtIntervalsAndErased(t *testing.T) {
	var screen strings.Builder
	var clock time.Time
	line := newLine(&screen, "Work", func() time.Time { return clock })

	line.Update(1, 200)
	line.Clear()
	assert.Empty(t, screen.String(), "a quick job shows nothing")

	clock = clock.Add(interval)
	line.Update(50, 200)
	line.Update(51, 200)
	assert.Equal(t, "\rWork 50/200 (25%)", screen.String())

	screen.Reset()
	line.Clear()
	line.Clear()
	assert.Equal(t, "\r"+strings.Repeat(" ", len("Work 50/200 (25%)"))+"\r", screen.String())
}

func TestNothingIsWrittenToAFile(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	defer file.Close()

	line := New(file, "Work")
	line.drawn = time.Time{}
	line.Update(1, 2)
	line.Clear()

	written, err := os.ReadFile(file.Name())
	require.NoError(t, err)
	assert.Empty(t, written)
}
