// A program of another module, which calls Guava and Jackson on the class path in its argument.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gojvm/gojvm/interp"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func main() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{ClassPath: os.Args[1]}))
	defer vm.Close()
	class := func(name string) *interp.Class { return must(vm.Class(ctx, name)) }

	splitter := must(must(class("com.google.common.base.Splitter").Call(ctx, "on", ",")).Call(ctx, "trimResults"))
	words := must(splitter.Call(ctx, "splitToList", "one, two ,three"))
	lengths := must(class("com.google.common.collect.Maps").Call(ctx, "toMap", words, func(word string) int { return len(word) }))
	sha256 := must(class("com.google.common.hash.Hashing").Call(ctx, "sha256"))
	fmt.Println(must(must(sha256.Call(ctx, "hashBytes", []byte("abc"))).Call(ctx, "toString")))

	mapper := must(class("com.fasterxml.jackson.databind.ObjectMapper").New(ctx))
	fmt.Println(must(mapper.Call(ctx, "writeValueAsString", lengths)))
	fmt.Println(must(interp.As[[]float64](mapper.Call(ctx, "readValue", "[1.5, 2]", class("[D")))))
	_, err := mapper.Call(ctx, "readTree", []byte("{]"))
	if e, ok := errors.AsType[*interp.Exception](err); ok {
		fmt.Println(e.Class)
	}
}
