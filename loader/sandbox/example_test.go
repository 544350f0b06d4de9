package sandbox_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/sandbox"
)

func Example() {
	system, err := loader.NewSystem(loader.Options{ClassPath: "testdata/app"})
	if err != nil {
		log.Fatal(err)
	}
	defer system.Close()
	namespace, err := sandbox.Open(system.App(), "monitor", "testdata/agent")
	if err != nil {
		log.Fatal(err)
	}
	defer namespace.Close()

	for _, l := range []*loader.Loader{system.App(), namespace.Loader()} {
		found, _ := l.Resource(context.Background(), "log.properties")
		fmt.Println(l.Name(), filepath.ToSlash(found.Location))
	}
	// Output:
	// app testdata/app/log.properties
	// monitor testdata/agent/log.properties
}
