//go:build linux && (amd64 || arm64)

package interp_test

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/webapp"
)

// Running a main class, here from an fs.FS such as an embed.FS.
func ExampleVM_Run() {
	files := fstest.MapFS{"classes/Secret.class": {Data: secretClass()}}
	vm := must(interp.New(interp.Config{FS: files, ClassPath: "classes", Stdout: os.Stdout, Stderr: os.Stderr}))
	defer vm.Close()
	fmt.Println(vm.Run(interp.Program{Class: "Secret"}))
	// Output:
	// app
	// <nil>
}

// A Go function as a native method.
func ExampleConfig_natives() {
	// class Text { static native String upper(String s); }
	b := classfile.NewBuilder(classfile.Java17, classfile.AccSuper, "Text", "java/lang/Object")
	b.AddMethod(classfile.AccStatic|classfile.AccNative, "upper", "(Ljava/lang/String;)Ljava/lang/String;")

	ctx, vm := context.Background(), must(interp.New(interp.Config{
		FS:        fstest.MapFS{"classes/Text.class": {Data: must(b.Bytes())}},
		ClassPath: "classes",
		Natives:   map[string]any{"Text.upper": strings.ToUpper},
	}))
	defer vm.Close()
	fmt.Println(must(vm.Class(ctx, "Text")).Call(ctx, "upper", "quiet"))
	// Output: QUIET <nil>
}

// Mounting a web application in a running VM, and replacing it.
func ExampleMount() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{Stdout: os.Stdout}))
	defer vm.Close()
	files := fstest.MapFS{"shop/WEB-INF/classes/Secret.class": {Data: secretClass()}}

	first := must(webapp.Open(vm.Loaders().App(), "shop", webapp.Options{Name: "first", FS: files}))
	mount := must(vm.Mount(first.Loader()))
	defer mount.Close()
	must(must(mount.Class(ctx, "Secret")).Call(ctx, "main", []string{}))

	second := must(webapp.Open(vm.Loaders().App(), "shop", webapp.Options{Name: "second", FS: files}))
	defer second.Close()
	if err := mount.Reload(second.Loader()); err != nil {
		panic(err)
	}
	first.Close()
	must(must(mount.Class(ctx, "Secret")).Call(ctx, "main", []string{}))
	// Output:
	// first
	// second
}

// Running classes that are stored encrypted.
func ExampleProgram_encrypted() {
	block, err := aes.NewCipher([]byte("a 16-byte secret"))
	if err != nil {
		log.Fatal(err)
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		log.Fatal(err)
	}
	vault := classpath.NewPath(classpath.Options{})
	vault.Append(classpath.FromFS(fstest.MapFS{"Secret.class": {Data: gcm.Seal(nil, nil, secretClass(), nil)}}, "vault"))

	vm, err := interp.New(interp.Config{Stdout: os.Stdout, Stderr: os.Stderr})
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close()
	decrypt := func(_ string, data []byte) ([]byte, error) { return gcm.Open(nil, nil, data, nil) }
	l := vm.Loaders().NewLoader("vault", vm.Loaders().App(), loader.Transforming(loader.ParentFirst(vault), decrypt))
	if err := vm.Run(interp.Program{Class: "Secret", Loader: l}); err != nil {
		log.Print(err)
	}
	// Output: vault
}

// secretClass prints Secret.class.getClassLoader().getName().
func secretClass() []byte {
	b := classfile.NewBuilder(classfile.Java17, classfile.AccPublic|classfile.AccSuper, "Secret", "java/lang/Object")
	b.AddMethod(classfile.AccPublic|classfile.AccStatic, "main", "([Ljava/lang/String;)V").NewCode(2, 1).
		Field(classfile.OpGetstatic, "java/lang/System", "out", "Ljava/io/PrintStream;").
		Ldc(b.Pool.Class("Secret")).
		Invoke(classfile.OpInvokevirtual, "java/lang/Class", "getClassLoader", "()Ljava/lang/ClassLoader;").
		Invoke(classfile.OpInvokevirtual, "java/lang/ClassLoader", "getName", "()Ljava/lang/String;").
		Invoke(classfile.OpInvokevirtual, "java/io/PrintStream", "println", "(Ljava/lang/String;)V").
		Op(classfile.OpReturn)
	data, err := b.Bytes()
	if err != nil {
		log.Fatal(err)
	}
	return data
}
