//go:build linux && (amd64 || arm64)

package jni

import (
	"context"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

func TestEmbedding(t *testing.T) {
	jdk, ctx := testjdk.Default(t), t.Context()
	classes := jdk.CompileDir(t, "testdata/Plugin.java")
	newLibrary := func() string {
		path := filepath.Join(t.TempDir(), "libplugin.so")
		jdk.CompileC(t, path, "testdata/plugin.c")
		return path
	}
	start := func(config interp.Config) (*interp.VM, *interp.Class) {
		config.ClassPath, config.Properties = classes, map[string]string{"java.awt.headless": "true"}
		vm, err := interp.New(config)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, vm.Close()) })
		plugin, err := vm.Class(ctx, "Plugin")
		require.NoError(t, err)
		return vm, plugin
	}
	text := func(v interp.Value, err error) string {
		s, err := interp.As[string](v, err)
		if err != nil {
			return err.Error()
		}
		return s
	}
	library := newLibrary()
	readable := []string{filepath.Dir(library)}

	_, without := start(interp.Config{})
	assert.Contains(t, text(without.Call(ctx, "load", library)), "UnsatisfiedLinkError: "+library+": this build of gojvm has no JNI: use gojvm-jni")
	assert.Contains(t, text(without.Call(ctx, "draw")), "use gojvm-jni")

	_, confined := start(interp.Config{JNI: Support(), Permissions: &interp.Permissions{Read: readable}})
	assert.Contains(t, text(confined.Call(ctx, "load", library)), "SecurityException: not allowed to use native code: "+library)
	assert.Contains(t, text(confined.Call(ctx, "draw")), "Permissions do not grant NativeLibraries")

	_, granted := start(interp.Config{JNI: Support(), Permissions: &interp.Permissions{Read: readable, NativeLibraries: true}})
	assert.Equal(t, "1 true", text(granted.Call(ctx, "load", library)))
	assert.Contains(t, text(granted.Call(ctx, "misuse")), "InternalError: C code has misused JNI")
	granted.Call(ctx, "draw") //nolint:errcheck // libawt is now some VM's, if this test has not run before

	vm, second := start(interp.Config{JNI: Support()})
	assert.Contains(t, text(second.Call(ctx, "load", library)), "already loaded by another VM")
	assert.Contains(t, text(second.Call(ctx, "draw")), "another VM in this process has them")
	require.Equal(t, "1 true", text(second.Call(ctx, "load", newLibrary())))

	// From Go through C back to Go, and in again.
	var nested func(ctx context.Context, depth int) (int, error)
	nested = func(ctx context.Context, depth int) (int, error) {
		if depth == 0 {
			return 1, nil
		}
		return interp.As[int](second.Call(ctx, "twice", func(ctx context.Context) (int, error) { return nested(ctx, depth-1) }))
	}
	var callers sync.WaitGroup
	for depth := range 8 {
		callers.Go(func() {
			got, err := nested(ctx, depth)
			assert.NoError(t, err)
			assert.Equal(t, 1<<depth, got)
		})
	}
	callers.Wait()

	_, err := second.Call(ctx, "twice", func() (int, error) { return 0, vm.Close() })
	assert.ErrorIs(t, err, interp.ErrClosed)
}
