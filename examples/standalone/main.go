// Standalone carries java.base and Guava inside one static binary, which runs where
// no Java is installed. It turns snake_case arguments into camelCase.
//
//	examples/standalone/build /usr/share/java/guava.jar build/camel
//	env -i build/camel no_java_here
package main

import (
	"context"
	"embed"
	"fmt"
	"log"
	"os"

	"github.com/gojvm/gojvm/interp"
)

//go:embed all:assets
var assets embed.FS

func main() {
	if err := printInCamelCase(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func printInCamelCase(ctx context.Context, names []string) error {
	vm, err := interp.New(interp.Config{FS: assets, JavaHome: "assets/jdk", ClassPath: "assets/guava.jar"})
	if err != nil {
		return fmt.Errorf("%w (was this built by examples/standalone/build?)", err)
	}
	defer vm.Close()

	format, err := vm.Class(ctx, "com.google.common.base.CaseFormat")
	if err != nil {
		return err
	}
	snake, err := format.Get(ctx, "LOWER_UNDERSCORE")
	if err != nil {
		return err
	}
	camel, err := format.Get(ctx, "LOWER_CAMEL")
	if err != nil {
		return err
	}
	for _, name := range names {
		converted, err := interp.As[string](snake.Call(ctx, "to", camel, name))
		if err != nil {
			return err
		}
		fmt.Println(converted)
	}
	return nil
}
