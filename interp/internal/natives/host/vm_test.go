//go:build linux

package host_test

import (
	"bufio"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/runnable"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp/internal/launch"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
	"github.com/gojvm/gojvm/loader"
)

type guest struct {
	jdk     testjdk.JDK
	classes string
	policy  host.Policy
	stdin   io.Reader
	stdout  io.Writer
}

// start runs a main class. The channel gets what main ended with.
func (g guest) start(t *testing.T, class string, args ...string) (*machine.VM, <-chan error) {
	t.Helper()
	vm, err := machine.New(machine.Options{
		Loading:    loader.Options{JDK: g.jdk.JDK, ClassPath: g.classes},
		Natives:    natives.Registry(),
		Properties: map[string]string{"java.class.path": g.classes},
		MaxHeap:    1 << 30, StackSize: 1 << 20,
		Stdin: g.stdin, Stdout: g.stdout, Stderr: t.Output(),
	})
	require.NoError(t, err)
	*machine.Shared[host.Policy](vm) = g.policy
	main, err := vm.Boot()
	require.NoError(t, err)
	ended := make(chan error, 1)
	go func() {
		err := launch.Main(main, launch.Program{Class: class, Args: args})
		main.End(err)
		ended <- err
	}()
	return vm, ended
}

func TestPolicy(t *testing.T) {
	const allowed, refused = 6, 21 // Confined tries those that it may first
	classes := testjdk.Default(t).CompileDir(t, "testdata/Confined.java", "--release", "17")
	onEveryRelease(t, func(t *testing.T, jdk testjdk.JDK) {
		outside := testjdk.Files{"shelf/book": "text", "secret/key": "1234"}
		root := testjdk.Dir(t, outside)
		require.NoError(t, os.Mkdir(root+"/work", 0o700))
		var output strings.Builder
		vm, ended := guest{jdk: jdk, classes: classes, stdout: &output, policy: host.Policy{
			LimitFiles: true, Read: []string{classes, root + "/shelf"}, Write: []string{root + "/work"},
			DenyNetwork: true, DenyProcesses: true,
		}}.start(t, "Confined", root)
		require.NoError(t, <-ended)
		require.NoError(t, vm.Close())

		assert.Regexp(t, `^(allowed .*\n){`+strconv.Itoa(allowed)+`}(refused .*\n){`+strconv.Itoa(refused)+`}$`, output.String())
		require.NoError(t, os.RemoveAll(root+"/work"))
		assert.Equal(t, outside, testjdk.Read(t, root, ""))
	})
}

func openDescriptors(t *testing.T) (targets []string) {
	t.Helper()
	entries, err := os.ReadDir("/proc/self/fd")
	require.NoError(t, err)
	for _, entry := range entries {
		if target, err := os.Readlink("/proc/self/fd/" + entry.Name()); err == nil {
			targets = append(targets, entry.Name()+" "+target)
		}
	}
	return targets
}

func TestCloseEndsEveryWaitAndFreesEverything(t *testing.T) {
	jdk, dir := testjdk.Default(t), t.TempDir()
	classes := jdk.CompileDir(t, "testdata/Stuck.java")
	require.NoError(t, unix.Mkfifo(dir+"/fifo", 0o600))
	locked, err := os.Create(dir + "/locked")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, locked.Close()) })
	require.NoError(t, unix.FcntlFlock(locked.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}))
	idle, _ := io.Pipe()
	output, stdout := io.Pipe()
	t.Cleanup(func() { assert.NoError(t, idle.Close()); assert.NoError(t, output.Close()) })
	before := openDescriptors(t)

	vm, ended := guest{jdk: jdk, classes: classes, stdin: idle, stdout: stdout}.start(t, "Stuck", dir)
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	require.NoError(t, vm.Close())
	require.ErrorIs(t, <-ended, machine.ErrHalted)

	child, err := strconv.Atoi(strings.TrimSpace(line))
	require.NoError(t, err)
	assert.NoDirExists(t, "/proc/"+strconv.Itoa(child))
	assert.Subset(t, before, openDescriptors(t))
	mappings, err := os.ReadFile("/proc/self/maps")
	require.NoError(t, err)
	assert.NotContains(t, string(mappings), dir)
}

func TestEveryNativeOfTheFamiliesIsBound(t *testing.T) {
	families := regexp.MustCompile(`^(java/io/(File|Random|Unix|Console)|java/net/|java/nio/|sun/nio/(ch|fs)/|sun/net/|java/lang/Process|jdk/internal/(io|platform)/|java/util/TimeZone).*\.class$`)
	// Left out: the sockets that JDK 13 replaced, the Sockets Direct Protocol, and natives that nothing can reach.
	leftOut := regexp.MustCompile(`^java/net/((Abstract)?Plain|Socket(Cleanable|InputStream|OutputStream))|SdpSupport|IOUtil.randomBytes|getSystemProxies`)
	onEveryRelease(t, func(t *testing.T, jdk testjdk.JDK) {
		vm, err := machine.New(machine.Options{Loading: loader.Options{JDK: jdk.JDK}, Natives: natives.Registry()})
		require.NoError(t, err)
		defer vm.Close()
		module, ok := jdk.Image(t).Module("java.base")
		require.True(t, ok)
		entries, err := module.Entries()
		require.NoError(t, err)
		checked := 0
		for _, entry := range entries {
			if !families.MatchString(entry.Name()) {
				continue
			}
			class := vm.JDKClass(strings.TrimSuffix(entry.Name(), ".class"))
			require.NotNil(t, class, entry.Name())
			for _, m := range class.Def.Methods() {
				if name := class.Def.Name() + "." + m.Name(); m.Flags().Has(classfile.AccNative) && !leftOut.MatchString(name) {
					checked++
					assert.True(t, vm.Implements(vm.Heap.MethodOf(m)), name)
				}
			}
		}
		assert.Greater(t, checked, 250, "each release has about 290")
	})
}

func onEveryRelease(t *testing.T, test func(*testing.T, testjdk.JDK)) {
	for _, jdk := range testjdk.All() {
		if runnable.Check(jdk.Home, jdk.Release) == nil {
			t.Run(strconv.Itoa(jdk.Release), func(t *testing.T) { test(t, jdk) })
		}
	}
}
