package classpath

import (
	"errors"
	"fmt"
)

// Input past these limits is refused with [ErrLimit], before it is read.
const (
	// MaxEntrySize bounds an entry that is read into memory. [Entry.Open]
	// streams entries of any size.
	MaxEntrySize = 128 << 20
	// MaxEntries bounds the entries of one archive.
	MaxEntries = 1 << 20
	// MaxDirectorySize bounds an archive's central directory and an image's index.
	MaxDirectorySize = 128 << 20
	// MaxManifestSize bounds a manifest. It is the JDK's own limit.
	MaxManifestSize = 16_000_000
	// MaxNesting bounds how deep an archive may lie within other archives.
	MaxNesting = 8
	// MaxInflatedArchiveSize bounds a nested archive that is compressed, and so
	// must be held in memory. Stored ones are read in place at any size.
	MaxInflatedArchiveSize = 1 << 30
)

var (
	// ErrLimit is matched, through [errors.Is], by errors about input past a limit.
	ErrLimit = errors.New("limit exceeded")
	// ErrFormat is matched by errors about a malformed archive, manifest or image.
	ErrFormat = errors.New("malformed input")
)

// An inputError matches a sentinel without repeating its text.
type inputError struct {
	kind   error
	reason string
}

func (e *inputError) Error() string { return e.reason }
func (e *inputError) Unwrap() error { return e.kind }

func formatErrorf(format string, args ...any) error {
	return &inputError{ErrFormat, fmt.Sprintf(format, args...)}
}

func limitErrorf(format string, args ...any) error {
	return &inputError{ErrLimit, fmt.Sprintf(format, args...)}
}

func checkSize(what string, size, limit int64) error {
	if size > limit {
		return limitErrorf("%s of %d bytes is over the limit of %d", what, size, limit)
	}
	return nil
}

// An Error says which file or entry could not be read, and why.
type Error struct {
	Location string
	Err      error
}

func (e *Error) Error() string { return e.Location + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }
