// Standalone carries Guava and the JDK's classes inside one static binary, which runs where
// no Java is installed. It turns snake_case arguments into camelCase.
//
//	go generate ./examples/standalone
//	CGO_ENABLED=0 go build -o build/camel ./examples/standalone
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

//go:generate go run ../../cmd/gojvm pack --assets assets -cp /usr/share/java/guava.jar
//go:generate go run ../../cmd/gojvm bind -o guava.go -cp /usr/share/java/guava.jar com.google.common.base.CaseFormat

//go:embed all:assets
var assets embed.FS

func main() {
	if err := printInCamelCase(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func printInCamelCase(ctx context.Context, names []string) error {
	config, err := interp.PackedConfig(assets, "assets")
	if err != nil {
		return err
	}
	vm, err := interp.New(config)
	if err != nil {
		return err
	}
	defer vm.Close()

	for _, name := range names {
		converted, err := CaseFormat_LOWER_UNDERSCORE.To(ctx, vm, CaseFormat_LOWER_CAMEL, name)
		if err != nil {
			return err
		}
		fmt.Println(converted)
	}
	return nil
}
