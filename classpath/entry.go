package classpath

import (
	"io"
	"io/fs"
	"strings"
	"time"
)

// An Entry is a file or folder of a [Source]. It is a small, comparable value.
type Entry struct {
	source *Source
	name   string
	item   item
}

// Source returns the source that holds the entry.
func (e Entry) Source() *Source { return e.source }

// Name returns the name that the entry answers to. A folder's ends in a slash.
func (e Entry) Name() string { return e.name }

// RealName returns the name that the entry has in its source. It differs from
// Name for a versioned entry of a multi-release jar.
func (e Entry) RealName() string { return e.item.name[len(e.source.prefix):] }

// Location says where the entry is, with "!/" after each archive:
// "dir/a/B.class", "app.war!/WEB-INF/lib/x.jar!/a/B.class" or
// "jrt:/java.sql/java/sql/Date.class".
func (e Entry) Location() string { return e.source.locate(e.RealName()) }

// IsDir reports whether the entry is a folder.
func (e Entry) IsDir() bool { return e.item.name == "" || strings.HasSuffix(e.item.name, "/") }

// Size returns the length of the content.
func (e Entry) Size() int64 { return e.item.size }

// ModTime returns the entry's modification time: the one recorded in an
// archive, or a file's present one. It is zero if unknown or the file is gone.
func (e Entry) ModTime() time.Time { return e.source.store.modTime(e.item) }

// Compressed reports whether the entry is a deflated member of an archive.
func (e Entry) Compressed() bool {
	z, ok := e.source.store.(*zipStore)
	return ok && z.header(e.item.index).method() == methodDeflated
}

// Read returns the content in a new slice.
func (e Entry) Read() ([]byte, error) { return e.AppendTo(nil) }

// AppendTo appends the content to buf, so that a caller can reuse one buffer.
func (e Entry) AppendTo(buf []byte) ([]byte, error) {
	if err := checkSize("entry", e.item.size, MaxEntrySize); err != nil {
		return buf, located(e.Location(), err)
	}
	out, err := e.source.store.appendTo(buf, e.item)
	if err != nil {
		return buf, located(e.Location(), err)
	}
	return out, nil
}

// Open streams the content, whatever its size.
func (e Entry) Open() (io.ReadCloser, error) {
	r, err := e.source.store.open(e.item)
	if err != nil {
		return nil, located(e.Location(), err)
	}
	return r, nil
}

// located names the place of a failure, once.
func located(location string, err error) *Error {
	switch cause := err.(type) { //nolint:errorlint // only an outermost name is redundant
	case *Error:
		return cause
	case *fs.PathError:
		err = cause.Err
	}
	return &Error{location, err}
}

// ClassName returns the name that a loader would find the entry by, such as "a/B" for "a/B.class", if it is a class file.
// As in the JDK, an archive's entry "a/B.class/" is one too, unless it is empty.
func (e Entry) ClassName() (name string, ok bool) {
	name = e.name
	if _, archived := e.source.store.(*zipStore); archived && e.item.size > 0 {
		name = strings.TrimSuffix(name, "/")
	}
	return strings.CutSuffix(name, ".class")
}
