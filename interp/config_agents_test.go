//go:build linux && (amd64 || arm64)

package interp_test

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

const swapperSource = `
import java.lang.instrument.*;
import java.security.ProtectionDomain;

public class Swapper implements ClassFileTransformer {
    static Instrumentation inst;
    static byte[] next;
    static String options;

    public static void premain(String given, Instrumentation instrumentation) {
        options = given;
        (inst = instrumentation).addTransformer(new Swapper(), true);
    }

    public static void agentmain(String given) { options = given; }

    public static void swap(byte[] bytes, String prefix) throws Exception {
        next = bytes;
        ClassFileTransformer renamer = new Swapper();
        inst.addTransformer(renamer);
        inst.setNativeMethodPrefix(renamer, prefix);
    }

    public static void undo() throws Exception {
        next = null;
        inst.retransformClasses(Class.forName("Meter"));
    }

    public static void redefine(byte[] bytes) throws Exception { inst.redefineClasses(new ClassDefinition(Class.forName("Meter"), bytes)); }

    public static String options() { return options; }

    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        return "Meter".equals(name) ? next : null;
    }
}`

// meter has a native method read, or one that wraps it and adds to its result.
func meter(wrapped bool, addend classfile.Opcode) []byte {
	const static = classfile.AccPublic | classfile.AccStatic
	b := classfile.NewBuilder(classfile.Java17, classfile.AccPublic, "Meter", "java/lang/Object")
	if !wrapped {
		b.AddMethod(static|classfile.AccNative, "read", "()I")
		return must(b.Bytes())
	}
	b.AddMethod(static|classfile.AccNative, "old_read", "()I")
	b.AddMethod(static, "read", "()I").NewCode(2, 0).
		Invoke(classfile.OpInvokestatic, "Meter", "old_read", "()I").Op(addend).Op(classfile.OpIadd).Op(classfile.OpIreturn)
	return must(b.Bytes())
}

func TestAnAgentInAnEmbeddedVM(t *testing.T) {
	ctx := t.Context()
	jar := testjdk.JarDir(t, "agent.jar", testjdk.Compile(t, map[string]string{"Swapper.java": swapperSource}),
		"Premain-Class: Swapper", "Agent-Class: Swapper", "Can-Redefine-Classes: true", "Can-Retransform-Classes: true", "Can-Set-Native-Method-Prefix: true")
	var booted *interp.VM
	vm := startVM(t, interp.Config{
		Agents: []string{jar + "=early"}, ClassPath: testjdk.Dir(t, testjdk.Files{"Meter.class": string(meter(false, 0))}),
		Natives: map[string]any{"Meter.read": func() int { return 40 }}, Permissions: &interp.Permissions{}, Booted: func(vm *interp.VM) { booted = vm },
	})
	assert.Same(t, vm, booted)
	agent := classIn(t, vm, "Swapper")
	assert.Equal(t, "early", natural(agent.Call(ctx, "options")))

	must(agent.Call(ctx, "swap", meter(true, classfile.OpIconst1), "old_"))
	read := must(classIn(t, vm, "Meter").Method(ctx, "read"))
	assert.Equal(t, int32(41), natural(read.Call(ctx)))
	must(agent.Call(ctx, "undo")) // the transformer that cannot retransform has had its way for good

	var callers sync.WaitGroup
	var done atomic.Bool
	for range 2 {
		callers.Go(func() {
			for !done.Load() {
				assert.Contains(t, []any{int32(41), int32(42), int32(43)}, natural(read.Call(ctx)))
			}
		})
	}
	for i := range 20 {
		must(agent.Call(ctx, "redefine", meter(true, classfile.OpIconst2+classfile.Opcode(i%2))))
		assert.Equal(t, int32(42+i%2), natural(read.Call(ctx)))
	}
	done.Store(true)
	callers.Wait()

	var reply bytes.Buffer
	require.NoError(t, vm.ServeAttach(struct {
		io.Reader
		io.Writer
	}{strings.NewReader("1\x00load\x00instrument\x00false\x00" + jar + "=late\x00"), &reply}))
	assert.Equal(t, "0\nreturn code: 0\n", reply.String())
	assert.Equal(t, "late", natural(agent.Call(ctx, "options")))
}
