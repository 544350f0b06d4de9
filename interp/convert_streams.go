package interp

import (
	"fmt"
	"io"
	"reflect"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

const (
	inputStream  = "java/io/InputStream"
	outputStream = "java/io/OutputStream"

	// streamBuffer bounds the array through which Go reads or writes a Java stream.
	streamBuffer = 64 << 10
	// maxEmptyReads is how often a reader may return nothing, which an InputStream may not. It is bufio's figure.
	maxEmptyReads = 100
)

func (im importer) stream(x reflect.Value, to javaType) (heap.Value, fit, error) {
	if x.Type().NumMethod() == 0 {
		return noAdapter()
	}
	if own, ok := x.Interface().(interface{ original() Value }); ok && own.original().ref.InstanceOf(to.Class) {
		return im.value(own.original(), to.Class)
	}
	var class string
	var methods []nativeMethod
	if r, ok := x.Interface().(io.Reader); ok && im.firstThatFits(to, inputStream) == 0 {
		class, methods = inputStream, (&goStream{vm: im.vm}).reading(r)
	} else if w, ok := x.Interface().(io.Writer); ok && im.firstThatFits(to, outputStream) == 0 {
		class, methods = outputStream, (&goStream{vm: im.vm}).writing(w)
	} else {
		return noAdapter()
	}
	v, err := im.make(func(j *jdkCalls) (v heap.Value) {
		v.Ref, j.err = im.vm.subclass(j.t, class, methods...)
		return v
	})
	return v, 0, err
}

// A goStream is a reader or a writer as Java code sees it.
type goStream struct {
	vm *VM

	mu     sync.Mutex // Java code may use a stream from several threads, but may also close it to wake a reader
	failed error      // what came with the last bytes read

	closed sync.Once
}

// do runs Go code of the host's, and throws its error as an IOException.
func (s *goStream) do(t *machine.Thread, operation func() error) error {
	ctx := callers.OpenContext(t)
	failure := func() (err error) {
		defer catchPanic(&err)
		return operation()
	}()
	if err := ctx.Close(); err != nil || failure == nil {
		return err
	}
	if _, isJava := failure.(*Exception); !isJava { //nolint:errorlint // a wrapped one has more to say than its throwable
		failure = &Exception{Class: "java.io.IOException", Message: failure.Error(), Cause: failure}
	}
	return s.vm.throw(t, s.vm.machine.ObjectClass(), failure)
}

// rangeOf returns the bytes that the arguments (byte[] b, int off, int len) name.
func rangeOf(t *machine.Thread, a machine.Args) ([]byte, error) {
	array, offset, length := a.Ref(0), a.Int(1), a.Int(2)
	if array == nil {
		return nil, t.ThrowNull()
	}
	if offset < 0 || length < 0 || length > array.Len()-offset {
		return nil, t.Throw(machine.IndexOutOfBoundsException, fmt.Sprintf("Range [%d, %[1]d + %d) out of bounds for length %d", offset, length, array.Len()))
	}
	return array.Bytes()[offset : offset+length : offset+length], nil
}

// closing passes on the first close only, since Java allows several.
func (s *goStream) closing(x any, flush func() error) nativeMethod {
	return nativeMethod{"close", "()V", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		return machine.Void(s.do(t, func() (err error) {
			s.closed.Do(func() {
				if closer, ok := x.(io.Closer); ok {
					err = closer.Close()
				} else {
					err = flush()
				}
			})
			return err
		}))
	}}
}

func (s *goStream) reading(r io.Reader) []nativeMethod {
	// read returns -1 at the end.
	read := func(t *machine.Thread, p []byte) (n int, err error) {
		err = s.do(t, func() error {
			s.mu.Lock()
			defer s.mu.Unlock()
			for try := 0; n == 0 && s.failed == nil; try++ {
				if n, s.failed = r.Read(p); n < 0 || n > len(p) {
					n, s.failed = 0, fmt.Errorf("%T.Read has returned the count %d for %d bytes", r, n, len(p))
				} else if n == 0 && s.failed == nil && try == maxEmptyReads {
					s.failed = io.ErrNoProgress
				}
			}
			if n > 0 {
				return nil
			}
			failed := s.failed
			if s.failed = nil; failed == io.EOF { //nolint:errorlint // a reader never wraps it
				n, failed = -1, nil
			}
			return failed
		})
		return n, err
	}
	return []nativeMethod{
		{"read", "()I", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
			var one [1]byte
			if n, err := read(t, one[:]); n < 1 {
				return heap.Int(-1), err
			}
			return heap.Int(int(one[0])), nil
		}},
		{"read", "([BII)I", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			p, err := rangeOf(t, a)
			if len(p) == 0 {
				return heap.Int(0), err
			}
			n, err := read(t, p)
			return heap.Int(n), err
		}},
		s.closing(r, func() error { return nil }),
	}
}

func (s *goStream) writing(w io.Writer) []nativeMethod {
	write := func(t *machine.Thread, p []byte) error {
		return s.do(t, func() error {
			s.mu.Lock()
			defer s.mu.Unlock()
			n, err := w.Write(p)
			if err == nil && n < len(p) {
				return io.ErrShortWrite
			}
			return err
		})
	}
	flush := func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch w := w.(type) {
		case interface{ Flush() error }:
			return w.Flush()
		case interface{ Flush() }:
			w.Flush()
		}
		return nil
	}
	return []nativeMethod{
		{"write", "(I)V", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return machine.Void(write(t, []byte{byte(a.Int(0))}))
		}},
		{"write", "([BII)V", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			p, err := rangeOf(t, a)
			if len(p) > 0 {
				err = write(t, p)
			}
			return machine.Void(err)
		}},
		{"flush", "()V", func(t *machine.Thread, _ machine.Args) (heap.Value, error) { return machine.Void(s.do(t, flush)) }},
		s.closing(w, flush),
	}
}

func (ex exporter) storeStream(v Value, to reflect.Value) error {
	ex.t = nil
	s := javaStream{ex: ex, stream: v}
	var adapter reflect.Value
	switch {
	case v.isA("java.io.InputStream"):
		adapter = reflect.ValueOf(&streamReader{s})
	case v.isA("java.io.OutputStream"):
		adapter = reflect.ValueOf(&streamWriter{s})
	}
	if !adapter.IsValid() || !adapter.Type().Implements(to.Type()) {
		return errNoAdapter
	}
	to.Set(adapter)
	return nil
}

// A javaStream is an InputStream or an OutputStream as Go code sees it.
type javaStream struct {
	ex     exporter
	stream Value
	buffer *heap.Object
}

func (s *javaStream) original() Value { return s.stream }

// Close works after the context is done too, or a deferred one would leak the stream.
func (s *javaStream) Close() error {
	return s.ex.uncancelled().inJava(s.stream, func(_ exporter, j *jdkCalls) error {
		j.method("java/io/Closeable", "close", "()V", heap.Ref(s.stream.ref))
		return nil
	})
}

// withBuffer runs body with an array of at least size bytes.
func (s *javaStream) withBuffer(size int, body func(j *jdkCalls, array *heap.Object)) error {
	return s.ex.inJava(s.stream, func(_ exporter, j *jdkCalls) (err error) {
		array := s.buffer
		if array == nil || array.Len() < size {
			if array, err = j.t.NewArray(j.t.VM().ArrayOf(heap.KindByte), size); err != nil {
				return err
			}
		}
		s.buffer = array
		body(j, array)
		return nil
	})
}

type streamReader struct{ javaStream }

func (s *streamReader) Read(p []byte) (n int, err error) {
	if p = p[:min(len(p), streamBuffer)]; len(p) == 0 {
		return 0, nil
	}
	err = s.withBuffer(len(p), func(j *jdkCalls, array *heap.Object) {
		if n = int(j.method(inputStream, "read", "([BII)I", heap.Ref(s.stream.ref), heap.Ref(array), heap.Int(0), heap.Int(len(p))).Int()); n > 0 {
			n = copy(p[:min(n, len(p))], array.Bytes())
		}
	})
	if n < 0 {
		return 0, io.EOF
	}
	return n, err
}

type streamWriter struct{ javaStream }

func (s *streamWriter) Write(p []byte) (n int, err error) {
	for n < len(p) {
		part := p[n:min(len(p), n+streamBuffer)]
		if err := s.withBuffer(len(part), func(j *jdkCalls, array *heap.Object) {
			copy(array.Bytes(), part)
			j.method(outputStream, "write", "([BII)V", heap.Ref(s.stream.ref), heap.Ref(array), heap.Int(0), heap.Int(len(part)))
		}); err != nil {
			return n, err
		}
		n += len(part)
	}
	return n, nil
}

func (s *streamWriter) Flush() error {
	return s.ex.inJava(s.stream, func(_ exporter, j *jdkCalls) error {
		j.method(outputStream, "flush", "()V", heap.Ref(s.stream.ref))
		return nil
	})
}
