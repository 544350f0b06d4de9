package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/pack"
)

func packCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pack (-o FILE | --assets DIR) [java options] (-cp PATH [MAINCLASS] | -jar APP) [ARG]...",
		Short: "Put a program, the JDK modules that it needs and gojvm in one executable",
		Long: `Write one static executable that runs a Java program where nothing is installed:
gojvm, the modules of the JDK that the program's classes name, and its jars. The
options and arguments are part of it, and its own arguments follow them.

  -o, --output FILE     the executable
  --assets DIR          write the JDK and the jars to a folder instead, for go:embed
                        and interp.PackedConfig; no main class is needed
  --add-modules LIST    modules that no class names, as those used by reflection
  --limit-modules LIST  only these and what they require, with no analysis
  --java-home DIR       the JDK 17, 21 or 25 (default JAVA_HOME, else java on PATH)`,
		Example: `  gojvm pack -o shop -Xmx512m -jar shop.jar
  //go:generate gojvm pack --assets assets -cp lib/libphonenumber.jar`,
		DisableFlagParsing: true, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && (args[0] == "--help" || args[0] == "-h") {
				return cmd.Help()
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			if err := runPack(ctx, cmd.ErrOrStderr(), args); err != nil {
				return errors.New(printableLines(err.Error()))
			}
			return nil
		},
	}
}

// cutOutput takes the first of pack's own options from among java's.
func cutOutput(args []string) (option, output string, rest []string) {
	for i, arg := range args {
		option, output, hasValue := strings.Cut(arg, "=")
		switch {
		case option != "-o" && option != "--output" && option != "--assets":
		case hasValue:
			return option, output, slices.Concat(args[:i], args[i+1:])
		case i+1 < len(args):
			return option, args[i+1], slices.Concat(args[:i], args[i+2:])
		}
	}
	return "", "", args
}

func runPack(ctx context.Context, notes io.Writer, args []string) error {
	option, output, args := cutOutput(args)
	if output == "" {
		return errors.New("pack needs -o FILE or --assets DIR; see gojvm pack --help")
	}
	p, err := pack.Plan(args, option == "--assets", output)
	if err != nil {
		return err
	}
	defer p.Close()
	if option == "--assets" {
		err = p.WriteAssets(ctx, output)
	} else {
		err = writeExecutable(ctx, p, output)
		if err == nil && !pack.IsStatic() {
			fmt.Fprintln(notes, "gojvm: the executable needs the C library, as this gojvm does; for a static one, build gojvm with CGO_ENABLED=0")
		}
	}
	if err == nil {
		fmt.Fprintln(notes, printableLines(fmt.Sprintf("gojvm: %s has the modules %s", output, strings.Join(p.Modules(), " "))))
	}
	return err
}

func writeExecutable(ctx context.Context, p *pack.Pack, name string) error {
	if err := makeFolderOf(name); err != nil {
		return err
	}
	return replaceWithOutput(name, func(w io.Writer) error { return p.WriteExecutable(ctx, w) }, 0o755)
}
