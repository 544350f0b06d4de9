// Package progress shows on a terminal how far a long job has got.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// interval is the time between redraws, and before the first: a quick job shows nothing.
const interval = 150 * time.Millisecond

// A Line is a count that is redrawn in place. It is safe for concurrent use.
type Line struct {
	out   io.Writer // nil if it is not a terminal
	label string
	now   func() time.Time

	mu    sync.Mutex
	drawn time.Time
	width int // of what is on the screen
}

// New returns a line such as "Verifying 120/4800 (2%)". Unless out is a terminal it writes nothing.
func New(out io.Writer, label string) *Line {
	if !IsTerminal(out) || os.Getenv("TERM") == "dumb" {
		out = nil
	}
	return newLine(out, label, time.Now)
}

// IsTerminal reports whether w is a terminal, where output would run into a Line that is not cleared first.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func newLine(out io.Writer, label string, now func() time.Time) *Line {
	return &Line{out: out, label: label, now: now, drawn: now()}
}

// Update says that done of total items are finished. It is cheap enough to call for each.
func (l *Line) Update(done, total int) {
	if l.out == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := l.now(); now.Sub(l.drawn) >= interval {
		text := fmt.Sprintf("%s %d/%d (%d%%)", l.label, done, total, 100*done/max(total, 1))
		fmt.Fprintf(l.out, "\r%-*s", l.width, text)
		l.drawn, l.width = now, max(l.width, len(text))
	}
}

// Clear erases the line. Call it before other output and at the end; the next Update may draw it again.
func (l *Line) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.width > 0 {
		fmt.Fprintf(l.out, "\r%s\r", strings.Repeat(" ", l.width))
		l.width = 0
	}
}
