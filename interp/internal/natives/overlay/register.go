//go:build linux

package overlay

import (
	"hash/fnv"
	"io/fs"
	"path"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// Register wraps the natives that read files, and so must follow their registration.
func Register(r *machine.Registry) {
	for class, bind := range map[string]func(binder){
		"java/io/FileInputStream":         binder.streams,
		"java/io/RandomAccessFile":        binder.streams,
		"java/io/UnixFileSystem":          binder.fileSystem,
		"sun/nio/fs/UnixNativeDispatcher": binder.dispatcher,
	} {
		r.Class(class, func(b *machine.Bindings) {
			if files := machine.Shared[Files](b.VM); files.FS != nil {
				bind(binder{b, files, host.Of(b.VM)})
			}
		})
	}
}

type binder struct {
	*machine.Bindings
	*Files
	host *host.Host
}

// A server does a native's work for a name in the FS.
type server func(t *machine.Thread, name string, a machine.Args) (heap.Value, error)

// divert hands serve the calls whose path lies beneath Root.
func (b binder) divert(methods string, pathOf func(machine.Args) string, serve server) {
	b.Around(methods, func(inner machine.Native) machine.Native {
		return func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if name, ok := nameOf(pathOf(a)); ok {
				return serve(t, name, a)
			}
			return inner(t, a)
		}
	})
}

func (b binder) streams() {
	const readOnly = 1 // RandomAccessFile's O_RDONLY
	b.divert("open0", func(a machine.Args) string { return b.VM.GoString(a.Ref(1)) }, func(t *machine.Thread, name string, a machine.Args) (heap.Value, error) {
		fd, err := 0, error(unix.EROFS)
		if len(a) == 2 || a.Int(2)&readOnly != 0 {
			fd, err = b.open(b.host, name, false)
		}
		if err != nil {
			return machine.Void(t.ThrowWith("java/io/FileNotFoundException", "(Ljava/lang/String;Ljava/lang/String;)V",
				a[1], heap.Ref(b.VM.NewString(host.Strerror(errnoOf(err))))))
		}
		b.host.SetNumber(b.Field("fd").Ref(a.Ref(0)), fd)
		return machine.Void(nil)
	})
}

// fileSystem serves java.io.File, whose methods answer false, 0 or null when they fail.
func (b binder) fileSystem() {
	pathField := b.VM.JDKClass("java/io/File").Field("path")
	pathOf := func(a machine.Args) string {
		if a.Ref(1) == nil {
			return ""
		}
		return b.VM.GoString(pathField.Ref(a.Ref(1)))
	}
	answer := func(methods string, of func(string, fs.FileInfo, machine.Args) heap.Value) {
		b.divert(methods, pathOf, func(_ *machine.Thread, name string, a machine.Args) (v heap.Value, _ error) {
			if info, err := fs.Stat(b.FS, name); err == nil {
				v = of(name, info, a)
			}
			return v, nil
		})
	}
	answer("getBooleanAttributes0", func(_ string, info fs.FileInfo, _ machine.Args) heap.Value {
		const exists, regular, directory = 1, 2, 4
		if info.IsDir() {
			return heap.Int(exists | directory)
		}
		return heap.Int(exists | regular)
	})
	answer("getLength getLength0", func(_ string, info fs.FileInfo, _ machine.Args) heap.Value { return heap.Long(info.Size()) })
	answer("getLastModifiedTime getLastModifiedTime0", func(_ string, info fs.FileInfo, _ machine.Args) heap.Value {
		return heap.Long(modified(info) * 1000)
	})
	answer("checkAccess checkAccess0", func(name string, _ fs.FileInfo, a machine.Args) heap.Value {
		return heap.Bool(b.access(name, a.Int(2)) == nil)
	})
	answer("list list0", func(name string, _ fs.FileInfo, _ machine.Args) heap.Value {
		if names, err := b.list(name); err == nil {
			return heap.Ref(b.VM.NewStrings(names))
		}
		return heap.Value{}
	})
}

func throwUnix(t *machine.Thread, err error) error {
	if err == nil {
		return nil
	}
	return t.ThrowWith("sun/nio/fs/UnixException", "(I)V", heap.Int(int(errnoOf(err))))
}

// dispatcher serves sun.nio.fs, whose paths are the addresses of C strings.
func (b binder) dispatcher() {
	pathOf := func(a machine.Args) string { return host.CString(a.Long(0)) }
	// Depending on the release, these throw or return the error's number.
	check := func(method, params string, call func(string, machine.Args) error) {
		returnsErrno := b.Class.Method(method, params+"I") != nil
		b.divert(method, pathOf, func(t *machine.Thread, name string, a machine.Args) (heap.Value, error) {
			if returnsErrno {
				return heap.Int(int(errnoOf(call(name, a)))), nil
			}
			return machine.Void(throwUnix(t, call(name, a)))
		})
	}
	check("stat0", "(JLsun/nio/fs/UnixFileAttributes;)", b.stat)
	check("lstat0", "(JLsun/nio/fs/UnixFileAttributes;)", b.stat)
	check("access0", "(JI)", func(name string, a machine.Args) error { return b.access(name, a.Int(1)) })
	b.divert("exists0", pathOf, func(_ *machine.Thread, name string, _ machine.Args) (heap.Value, error) {
		return heap.Bool(b.access(name, unix.F_OK) == nil), nil
	})
	b.divert("stat1", pathOf, func(_ *machine.Thread, name string, _ machine.Args) (v heap.Value, _ error) {
		if info, err := fs.Stat(b.FS, name); err == nil {
			v = heap.Long(modeOf(info))
		}
		return v, nil
	})
	b.divert("realpath0", pathOf, func(t *machine.Thread, name string, _ machine.Args) (heap.Value, error) {
		return heap.Ref(b.VM.NewBytes([]byte(path.Join(Root, name)))), throwUnix(t, b.access(name, unix.F_OK))
	})
	b.divert("open0", pathOf, func(t *machine.Thread, name string, a machine.Args) (heap.Value, error) {
		if a.Int(1)&(unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC) != unix.O_RDONLY {
			return machine.Void(throwUnix(t, unix.EROFS))
		}
		fd, err := b.open(b.host, name, true)
		return heap.Int(fd), throwUnix(t, err)
	})
	b.bindListings()
}

func modeOf(info fs.FileInfo) int64 {
	if info.IsDir() {
		return unix.S_IFDIR | 0o555
	}
	return unix.S_IFREG | 0o444
}

func (b binder) stat(name string, a machine.Args) error {
	info, err := fs.Stat(b.FS, name)
	if err != nil {
		return err
	}
	inode := fnv.New64a() // ZipFile tells files apart by it
	inode.Write([]byte(name))
	host.FieldsOf(b.VM, "sun/nio/fs/UnixFileAttributes", "st_mode st_ino st_nlink st_size st_atime_sec st_mtime_sec st_ctime_sec").
		SetNumbers(a.Ref(1), modeOf(info), int64(inode.Sum64()), 1, info.Size(), modified(info), modified(info), modified(info))
	return nil
}

// A listing stands for C's DIR. The JDK uses each from one thread at a time.
type listing struct {
	fd    int
	names []string
}

// bindListings serves DirectoryStream, which opens a folder before it lists it.
func (b binder) bindListings() {
	b.Around("fdopendir", func(inner machine.Native) machine.Native {
		return func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			stat, _ := b.host.Stat(a.Int(0))
			name, ok := b.folders.LoadAndDelete([2]uint64{stat.Dev, stat.Ino})
			if !ok {
				return inner(t, a)
			}
			names, err := b.list(name.(string))
			if err != nil {
				return machine.Void(throwUnix(t, err))
			}
			handle := b.lastHandle.Add(-1)
			b.listings.Store(handle, &listing{a.Int(0), names})
			return heap.Long(handle), nil
		}
	})
	onListing := func(methods string, serve func(*machine.Thread, *listing, machine.Args) (heap.Value, error)) {
		b.Around(methods, func(inner machine.Native) machine.Native {
			return func(t *machine.Thread, a machine.Args) (heap.Value, error) {
				if l, ok := b.listings.Load(a.Long(0)); ok {
					return serve(t, l.(*listing), a)
				}
				return inner(t, a)
			}
		})
	}
	onListing("readdir readdir0", func(_ *machine.Thread, l *listing, _ machine.Args) (next heap.Value, _ error) {
		if len(l.names) > 0 {
			next, l.names = heap.Ref(b.VM.NewBytes([]byte(l.names[0]))), l.names[1:]
		}
		return next, nil
	})
	onListing("closedir", func(t *machine.Thread, l *listing, a machine.Args) (heap.Value, error) {
		b.listings.Delete(a.Long(0))
		return machine.Void(throwUnix(t, b.host.Close(l.fd)))
	})
}
