//go:build linux && (amd64 || arm64)

package interp_test

import (
	"crypto/aes"
	"crypto/cipher"
	"log"
	"os"
	"testing/fstest"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/loader"
)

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
