// Command gojvm runs Java programs, and inspects class files and deployments
// without running them.
package main

import "os"

func main() {
	os.Exit(runSubcommand(os.Args[1:], os.Stdout, os.Stderr))
}
