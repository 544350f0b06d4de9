// Command gojvm runs Java programs, and inspects class files and deployments
// without running them.
package main

import (
	"os"
	"slices"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/home"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/pack"
)

func main() {
	args := os.Args[1:]
	tuneMemory(args)
	if files := pack.OwnFiles(); files != nil {
		exit(runPacked(files, args))
	}
	program, inHome := home.Running()
	if !inHome && len(args) > 0 && isSubcommand(args[0]) {
		os.Exit(runSubcommand(args, os.Stdout, os.Stderr))
	}
	exit(runJava(program, args))
}

func isSubcommand(word string) bool {
	return subcommands()[word] != nil || slices.Contains([]string{"help", "completion", "__complete", "__completeNoDesc"}, word)
}
