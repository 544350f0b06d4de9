//go:build linux

package attach

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
	"github.com/gojvm/gojvm/interp/internal/natives/misc"
)

// Register adds the package's natives.
func Register(r *machine.Registry) {
	r.Class("sun/tools/attach/VirtualMachineImpl", bindClient)
	r.Class("jdk/internal/vm/VMSupport", func(b *machine.Bindings) {
		b.Leaf("getVMTemporaryDirectory", func(*machine.Thread, machine.Args) heap.Value { return heap.Ref(b.VM.NewString("/tmp")) })
		b.Native("initAgentProperties", initAgentProperties)
	})
}

func initAgentProperties(t *machine.Thread, a machine.Args) (heap.Value, error) {
	vm, properties := t.VM(), a[0]
	for key, value := range map[string]string{
		"sun.java.command": vm.Options.Properties["sun.java.command"], "sun.jvm.args": strings.Join(vm.Options.Arguments, " "), "sun.jvm.flags": "",
	} {
		if _, err := t.CallMethod("java/util/Properties", "setProperty", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;",
			properties, heap.Ref(vm.NewString(key)), heap.Ref(vm.NewString(value))); err != nil {
			return heap.Value{}, err
		}
	}
	return properties, nil
}

func bindClient(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, host.ThrowIO)
	b.Func("sendQuitTo", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if err := b.Host.PermitProcesses(t); err != nil {
			return heap.Value{}, err
		}
		if a.Int(0) == os.Getpid() && machine.Shared[misc.Signals](b.VM).Change == nil {
			return machine.Void(t.Throw(host.IOException, "the program that embeds this VM gives it no signals, and would end on SIGQUIT"))
		}
		return machine.Void(unix.Kill(a.Int(0), unix.SIGQUIT))
	})
	b.Func("checkPermissions", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(checkPermissions(t, b.VM.GoString(a.Ref(0))))
	})
	b.Func("socket", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		if err := b.Host.PermitProcesses(t); err != nil {
			return heap.Value{}, err
		}
		fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|host.SocketFlags, 0)
		if err != nil {
			return heap.Value{}, err
		}
		return heap.Int(b.Host.Adopt(fd, host.Socket)), nil
	})
	b.OnNumber("connect", func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		for address := (&unix.SockaddrUnix{Name: b.VM.GoString(a.Ref(1))}); ; {
			switch err := unix.Connect(d.FD, address); host.Errno(err) {
			case unix.ENOENT:
				return machine.Void(t.Throw("java/io/FileNotFoundException", address.Name))
			case unix.EAGAIN: // the backlog is full
				if err := b.Host.Pause(t); err != nil {
					return heap.Value{}, err
				}
			default:
				return heap.Value{}, err
			}
		}
	})
	b.Func("close", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(b.Host.Close(a.Int(0)))
	})
	b.OnNumber("read", func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		n, err := d.Read(t, part(a))
		if n == 0 {
			n = host.EOF
		}
		return heap.Int(n), err
	})
	b.OnNumber("write", func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(d.WriteAll(t, part(a)))
	})
}

// part is the array, offset and length that follow the descriptor. The library has checked them.
func part(a machine.Args) []byte { return a.Ref(1).Bytes()[a.Int(2):][:a.Int(3)] }

// checkPermissions refuses a socket that another user could have put there, or could use.
func checkPermissions(t *machine.Thread, path string) error {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return err
	}
	var fault string
	switch user := os.Geteuid(); {
	case user != 0 && int(stat.Uid) != user:
		fault = fmt.Sprintf("file should be owned by the current user (which is %d) but is owned by %d", user, stat.Uid)
	case user != 0 && int(stat.Gid) != os.Getegid():
		fault = fmt.Sprintf("file's group should be the current group (which is %d) but the group is %d", os.Getegid(), stat.Gid)
	case stat.Mode&0o066 != 0:
		fault = fmt.Sprintf("file should only be readable and writable by the owner but has 0%03o access", stat.Mode&0o777)
	default:
		return nil
	}
	return t.Throw(host.IOException, "well-known file "+path+" is not secure: "+fault)
}
