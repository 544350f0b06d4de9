//go:build linux

package files

import (
	"cmp"
	"errors"
	"io"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// A stream binds the natives of a class that keeps a FileDescriptor in its field fd.
type stream struct {
	*machine.Bindings
	host *host.Host
	fd   *heap.Field
}

func newStream(b *machine.Bindings) stream {
	b.Nothing("initIDs")
	return stream{b, host.Of(b.VM), b.Field("fd")}
}

type streamMethod func(t *machine.Thread, fd int, a machine.Args) (heap.Value, error)

// call runs a method on the stream's descriptor, and throws its errors as IOExceptions.
func (s stream) call(t *machine.Thread, a machine.Args, f streamMethod) (heap.Value, error) {
	fd := s.host.Number(s.fd.Ref(a.Ref(0)))
	if fd == -1 {
		return machine.Void(t.Throw(host.IOException, "Stream Closed"))
	}
	result, err := f(t, fd, a)
	return result, host.ThrowIO(t, err)
}

func (s stream) method(names string, f streamMethod) {
	s.Native(names, func(t *machine.Thread, a machine.Args) (heap.Value, error) { return s.call(t, a, f) })
}

// bulkMethod is for the arguments (bytes, offset, length). To move nothing succeeds even when closed.
func (s stream) bulkMethod(names string, f func(t *machine.Thread, fd int, data []byte) (heap.Value, error)) {
	s.Native(names, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		array, offset, length := a.Ref(1), a.Int(2), a.Int(3)
		switch {
		case array == nil:
			return machine.Void(t.ThrowNull())
		case offset < 0 || length < 0 || array.Len()-offset < length:
			return machine.Void(t.Throw(machine.IndexOutOfBoundsException, ""))
		case length == 0:
			return heap.Int(0), nil
		}
		return s.call(t, a, func(t *machine.Thread, fd int, _ machine.Args) (heap.Value, error) {
			return f(t, fd, array.Bytes()[offset:offset+length])
		})
	})
}

func (s stream) open(t *machine.Thread, a machine.Args, flags int) (heap.Value, error) {
	if a.Ref(1) == nil {
		return machine.Void(t.ThrowNull())
	}
	fd, mode, err := open(t, s.host, named(s.VM.GoString(a.Ref(1))), flags, 0o666)
	if err == nil && isType(mode, unix.S_IFDIR) {
		err = errors.Join(unix.EISDIR, s.host.Close(fd))
	}
	if errno := host.Errno(err); errno != 0 {
		err = t.ThrowWith("java/io/FileNotFoundException", "(Ljava/lang/String;Ljava/lang/String;)V",
			a[1], heap.Ref(s.VM.NewString(host.Strerror(errno))))
	}
	if err != nil {
		return machine.Void(err)
	}
	descriptor := s.fd.Ref(a.Ref(0))
	s.host.SetNumber(descriptor, fd)
	descriptor.Class().Field("append").Set(descriptor, heap.Bool(flags&unix.O_APPEND != 0))
	return machine.Void(nil)
}

func (s stream) read(t *machine.Thread, fd int, into []byte) (heap.Value, error) {
	n, err := host.Use(s.host, fd, func(d *host.Descriptor) (int, error) { return d.Read(t, into) })
	return heap.Int(cmp.Or(n, -1)), err
}

func (s stream) readByte(t *machine.Thread, fd int, _ machine.Args) (heap.Value, error) {
	var one [1]byte
	if n, err := s.read(t, fd, one[:]); err != nil || n.Int() < 0 {
		return n, err
	}
	return heap.Int(int(one[0])), nil
}

func (s stream) write(t *machine.Thread, fd int, data []byte) (heap.Value, error) {
	return host.Use(s.host, fd, func(d *host.Descriptor) (heap.Value, error) { return machine.Void(d.WriteAll(t, data)) })
}

func (s stream) writeByte(t *machine.Thread, fd int, a machine.Args) (heap.Value, error) {
	return s.write(t, fd, []byte{byte(a.Int(1))})
}

func (s stream) length(_ *machine.Thread, fd int, _ machine.Args) (heap.Value, error) {
	return long(size(s.host, fd))
}

func (s stream) position(_ *machine.Thread, fd int, _ machine.Args) (heap.Value, error) {
	return long(s.host.Seek(fd, 0, io.SeekCurrent))
}

func long(n int64, err error) (heap.Value, error) { return heap.Long(n), err }

func bindFileInputStream(b *machine.Bindings) {
	s := newStream(b)
	b.Native("open0", func(t *machine.Thread, a machine.Args) (heap.Value, error) { return s.open(t, a, unix.O_RDONLY) })
	s.method("read0", s.readByte)
	s.bulkMethod("readBytes", s.read)
	s.method("length0", s.length)
	s.method("position0", s.position)
	s.method("skip0", func(_ *machine.Thread, fd int, a machine.Args) (heap.Value, error) {
		_, err := s.host.Seek(fd, a.Long(1), io.SeekCurrent)
		return a[1], err
	})
	s.method("available0", func(_ *machine.Thread, fd int, _ machine.Args) (heap.Value, error) {
		n, err := available(s.host, fd)
		return heap.Int(n), err
	})
	b.Native("isRegularFile0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		stat, err := s.host.Stat(s.host.Number(a.Ref(1)))
		return heap.Bool(err == nil && isType(stat.Mode, unix.S_IFREG)), nil
	})
}

func bindFileOutputStream(b *machine.Bindings) {
	s := newStream(b)
	b.Native("open0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if a.Bool(2) {
			return s.open(t, a, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND)
		}
		return s.open(t, a, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC)
	})
	s.method("write", s.writeByte)
	s.bulkMethod("writeBytes", s.write)
}

// The bits of RandomAccessFile's mode.
const (
	modeReadWrite = 2
	modeSync      = 4
	modeDataSync  = 8
)

func bindRandomAccessFile(b *machine.Bindings) {
	s := newStream(b)
	b.Native("open0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		flags := unix.O_RDWR | unix.O_CREAT
		switch mode := a.Int(2); {
		case mode&modeReadWrite == 0:
			flags = unix.O_RDONLY
		case mode&modeSync != 0:
			flags |= unix.O_SYNC
		case mode&modeDataSync != 0:
			flags |= unix.O_DSYNC
		}
		return s.open(t, a, flags)
	})
	s.method("read0", s.readByte)
	s.bulkMethod("readBytes readBytes0", s.read)
	s.method("write0", s.writeByte)
	s.bulkMethod("writeBytes writeBytes0", s.write)
	s.method("getFilePointer", s.position)
	s.method("length length0", s.length)
	s.method("seek0", func(_ *machine.Thread, fd int, a machine.Args) (heap.Value, error) {
		return long(s.host.Seek(fd, a.Long(1), io.SeekStart))
	})
	s.method("setLength setLength0", func(_ *machine.Thread, fd int, a machine.Args) (heap.Value, error) {
		return machine.Void(s.host.Do(fd, func(fd int) error { return setLength(fd, a.Long(1)) }))
	})
}

// setLength also pulls the position back to the new end.
func setLength(fd int, length int64) error {
	position, err := unix.Seek(fd, 0, io.SeekCurrent)
	if err == nil {
		err = unix.Ftruncate(fd, length)
	}
	if err == nil && position > length {
		_, err = unix.Seek(fd, 0, io.SeekEnd)
	}
	return err
}
