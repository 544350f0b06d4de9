package main

import (
	"errors"
	"fmt"
	"io"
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
		"why":      whyCommand,
	}
}

// runSubcommand runs the static command that args names and returns its exit code.
func runSubcommand(args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{Use: "gojvm", SilenceUsage: true, SilenceErrors: true}
	for _, build := range subcommands() {
		root.AddCommand(build())
	}
	if cmd, _, err := root.Find(args[:min(1, len(args))]); err == nil && cmd != root && cmd.Name() != "pack" { // whose arguments are java's
		rest, err := inCobraSpelling(cmd, args[1:])
		if err != nil {
			fmt.Fprintln(stderr, "gojvm:", err)
			return exitUsage
		}
		args = append(args[:1:1], rest...)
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

func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		text := strings.TrimLeft(line, "\t")
		lines[i] = line[:len(line)-len(text)] + printable.String(text)
	}
	return strings.Join(lines, "\n")
}
