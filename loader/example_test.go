package loader_test

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func emptyClass(name string) []byte {
	return must(classfile.NewBuilder(classfile.Java8, classfile.AccPublic, name, "java/lang/Object").Bytes())
}

func Example() {
	ctx := context.Background()
	system := must(loader.NewSystem(loader.Options{JDK: must(classpath.FindJDK(""))}))
	defer system.Close()

	date := must(system.App().Load(ctx, "java/sql/Date"))
	fmt.Println(date.Loader().Name(), date.Source().Location)
	fmt.Println(date.LookupMethod("getTime", "()J"))
	_, err := loader.ResolveMethod(ctx, nil, date, "getTime", "()I", classfile.RefInvokeVirtual)
	fmt.Println(err)
	// Output:
	// platform jrt:/java.sql/java/sql/Date.class
	// long java.util.Date.getTime()
	// java.lang.NoSuchMethodError: 'int java.sql.Date.getTime()'
}

// Classes that are stored encrypted.
func ExampleTransforming() {
	system := must(loader.NewSystem(loader.Options{JDK: must(classpath.FindJDK(""))}))
	defer system.Close()
	gcm := must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher([]byte("a 16-byte secret")))))
	path := classpath.NewPath(classpath.Options{})
	path.Append(classpath.FromFS(fstest.MapFS{"Secret.class": {Data: gcm.Seal(nil, nil, emptyClass("Secret"), nil)}}, "vault"))

	decrypt := func(_ string, data []byte) ([]byte, error) { return gcm.Open(nil, nil, data, nil) }
	vault := system.NewLoader("vault", system.App(), loader.Transforming(loader.ParentFirst(path), decrypt))

	c := must(vault.Load(context.Background(), "Secret"))
	fmt.Println(c, "extends", c.Super())
	// Output: Secret extends java.lang.Object
}

// Classes that are made on demand.
func ExampleBytesFunc() {
	system := must(loader.NewSystem(loader.Options{JDK: must(classpath.FindJDK(""))}))
	defer system.Close()
	generator := system.NewLoader("generator", system.App(), loader.BytesFunc(func(name string) ([]byte, error) {
		return emptyClass(name), nil
	}))
	fmt.Println(must(generator.Load(context.Background(), "any/Name")).Loader())
	// Output: 'generator'
}

// A plug-in loader that shares one package with its host, and how it explains itself.
func ExamplePolicyFunc() {
	system := must(loader.NewSystem(loader.Options{JDK: must(classpath.FindJDK(""))}))
	defer system.Close()
	own := classpath.FromFS(fstest.MapFS{"impl/A.class": {Data: emptyClass("impl/A")}}, "plugin")

	plugin := system.NewLoader("plugin", system.App(), loader.PolicyFunc(func(q *loader.Query) {
		if q.Package() == "api" {
			q.Delegate(system.App(), "the API is the host's")
			return
		}
		_ = q.Loaded() || q.Delegate(system.Bootstrap(), "the JDK's core") || q.Find(own, "its own classes")
	}))

	for _, step := range plugin.ExplainClass(context.Background(), "impl/A").Steps {
		fmt.Printf("%s: %s: %s\n", step.Loader.Name(), step.Why, step.Outcome)
	}
	// Output:
	// plugin: the JDK's core: delegated
	// bootstrap: its modules: missed
	// plugin: its own classes: found
}
