package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/internal/printable"
)

// Exit codes of the static commands.
const (
	exitFound = 1 // a rejected class, a name not found, an error finding
	exitUsage = 2 // a wrong call or unreadable input
)

// errFound ends a static command that has already printed what it found.
var errFound = errors.New("found something")

// subcommands builds each static command, by name.
func subcommands() map[string]func() *cobra.Command {
	return map[string]func() *cobra.Command{
		"bind":     bindCommand,
		"check":    checkCommand,
		"dump":     dumpCommand,
		"home":     homeCommand,
		"pack":     packCommand,
		"relocate": relocateCommand,
		"tree":     treeCommand,
		"verify":   verifyCommand,
		"modules":  modulesCommand,
		"watch":    watchCommand,
		"which":    whichCommand,
	}
}

// runSubcommand runs the static command that args names and returns its exit code.
func runSubcommand(args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{Use: "gojvm", SilenceUsage: true, SilenceErrors: true}
	for _, build := range subcommands() {
		root.AddCommand(build())
	}
	if args[0] != "pack" { // whose arguments are java's
		args = withLongFlags(args)
	}
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.Execute(); {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return exitFound
	default:
		fmt.Fprintln(stderr, "gojvm:", err)
		return exitUsage
	}
}

// withLongFlags spells java's -cp, -classpath and -jar with two dashes, since cobra
// would take them for runs of one-letter flags.
func withLongFlags(args []string) []string {
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch args[i] {
		case "-cp", "-classpath":
			args[i] = "--class-path"
		case "-jar":
			args[i] = "--jar"
		}
	}
	return args
}

func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		text := strings.TrimLeft(line, "\t")
		lines[i] = line[:len(line)-len(text)] + printable.String(text)
	}
	return strings.Join(lines, "\n")
}
