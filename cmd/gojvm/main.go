// Command gojvm runs Java programs, and inspects class files and deployments
// without running them.
package main

import (
	"os"
	"slices"
)

func main() {
	tuneMemory()
	args := os.Args[1:]
	if len(args) > 0 && isSubcommand(args[0]) {
		os.Exit(runSubcommand(args, os.Stdout, os.Stderr))
	}
	exit(runJava(args))
}

func isSubcommand(word string) bool {
	return subcommands()[word] != nil || slices.Contains([]string{"help", "completion", "__complete", "__completeNoDesc"}, word)
}
