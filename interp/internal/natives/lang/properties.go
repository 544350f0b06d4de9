package lang

import (
	"cmp"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func registerProperties(r *machine.Registry) {
	r.Class("jdk/internal/util/SystemProps$Raw", func(b *machine.Bindings) {
		vm := b.VM
		b.Native("vmProperties", func(*machine.Thread, machine.Args) (heap.Value, error) {
			properties := vmProperties(vm)
			for key, value := range vm.Options.Properties {
				// What the VM says of itself cannot be overridden.
				if _, own := properties[key]; !own || !strings.HasPrefix(key, "java.vm.") && key != "jdk.debug" || key == "java.vm.info" {
					properties[key] = value
				}
			}
			var flat []string
			for _, key := range slices.Sorted(maps.Keys(properties)) {
				flat = append(flat, key, properties[key])
			}
			return heap.Ref(vm.NewStrings(flat)), nil
		})
		// The class has a constant such as _user_dir_NDX for the position of each property.
		b.Native("platformProperties", func(*machine.Thread, machine.Args) (heap.Value, error) {
			constant := func(f *heap.Field) int { return int(vm.Static(f).Int()) }
			values := vm.StringClass().ArrayOf().AllocateArray(constant(b.Field("FIXED_LENGTH")))
			for name, value := range platformProperties(vm) {
				if f := b.Field("_" + name + "_NDX"); f != nil {
					values.Refs()[constant(f)] = optionalString(vm, value)
				}
			}
			return heap.Ref(values), nil
		})
	})
}

func vmProperties(vm *machine.VM) map[string]string {
	jdk := vm.System.JDK()
	libraryPath := "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
	if _, err := jdk.ReadFile("lib/jvm.cfg-default"); err == nil { // Debian's and Ubuntu's JDKs look where their packages put JNI libraries
		libraryPath = strings.ReplaceAll("/usr/java/packages/lib:/usr/lib/ARCH/jni:/lib/ARCH:/usr/lib/ARCH:/usr/lib/jni:/lib:/usr/lib",
			"ARCH", strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64").Replace(runtime.GOARCH)+"-linux-gnu")
	}
	if own := os.Getenv("LD_LIBRARY_PATH"); own != "" {
		libraryPath = own + ":" + libraryPath
	}
	properties := map[string]string{
		"java.home":                     jdk.Home,
		"java.class.path":               "",
		"java.library.path":             libraryPath,
		"sun.boot.library.path":         filepath.Join(jdk.Home, "lib"),
		"java.vm.specification.name":    "Java Virtual Machine Specification",
		"java.vm.specification.vendor":  "Oracle Corporation",
		"java.vm.specification.version": strconv.Itoa(jdk.Release),
		"java.vm.name":                  "gojvm 64-Bit VM",
		"java.vm.vendor":                "gojvm",
		"java.vm.version":               cmp.Or(jdk.Version, strconv.Itoa(jdk.Release)),
		"java.vm.info":                  vm.Mode(),
		"jdk.debug":                     "release",
		"sun.nio.MaxDirectMemorySize":   "-1",
	}
	if vm.Compiler() != nil {
		properties["sun.management.compiler"] = "gojvm optimizing compiler"
	}
	return properties
}

func platformProperties(vm *machine.VM) map[string]string {
	display, format, text := userLocales()
	directory, _ := syscall.Getwd() // as on HotSpot, links are resolved
	name, home := currentUser()
	properties := map[string]string{
		"display_language": display.language, "display_country": display.country,
		"format_language": format.language, "format_country": format.country,
		"file_encoding": text.encoding, "native_encoding": text.encoding, "sun_jnu_encoding": text.encoding,
		"file_separator": "/", "path_separator": ":", "line_separator": "\n", "java_io_tmpdir": "/tmp",
		"os_name": "Linux", "os_arch": strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1), "os_version": kernelRelease(),
		"sun_arch_data_model": "64", "sun_cpu_endian": "little", "sun_io_unicode_encoding": "UnicodeLittle",
		"user_dir": directory, "user_name": name, "user_home": home,
	}
	for stream, file := range map[string]any{"stdin": vm.Options.Stdin, "stdout": vm.Options.Stdout, "stderr": vm.Options.Stderr} {
		if f, ok := file.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
			properties[stream+"_encoding"], properties["sun_"+stream+"_encoding"] = text.encoding, text.encoding
		}
	}
	return properties
}

func currentUser() (name, home string) {
	account, err := user.LookupId(strconv.Itoa(os.Getuid()))
	if err != nil {
		return "?", cmp.Or(os.Getenv("HOME"), "?")
	}
	return account.Username, account.HomeDir
}

func kernelRelease() string {
	release, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	return cmp.Or(strings.TrimSpace(string(release)), "unknown")
}
