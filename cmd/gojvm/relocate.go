package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/relocate"
	"github.com/gojvm/gojvm/internal/printable"
)

func relocateCommand() *cobra.Command {
	var renames []string
	var output string
	var failOnClash bool
	cmd := &cobra.Command{
		Use:   "relocate [--rename FROM=TO]... -o OUT.jar IN.jar...",
		Short: "Merge jars into one and rename their packages, as Maven's shade plugin does",
		Long: `Merge jars, or directories of classes, into one jar, and rename packages or classes
in it: in class files, strings, resource names, service files and the manifest.

Where two inputs have different entries of one name, the first wins and the clash
is reported. The same inputs always give the same bytes.

The exit code is 0 if the jar was written, 1 if --fail-on-clash stopped that, and
2 if input cannot be read. A failure leaves OUT.jar as it was.`,
		Example: `  gojvm relocate --rename com.google=shop.shaded.google -o shop-all.jar shop.jar lib/*.jar`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			if output == "" || len(inputs) == 0 {
				return errors.New("relocate needs -o OUT.jar and at least one input; see gojvm relocate --help")
			}
			job, err := relocate.Open(inputs, renames)
			if err != nil {
				return errors.New(printable.String(err.Error()))
			}
			defer job.Close()
			if printClashes(cmd.ErrOrStderr(), job.Clashes); failOnClash && len(job.Clashes) > 0 {
				return errFound
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			if err = job.CheckOutput(output); err == nil {
				err = replaceWithOutput(output, func(w io.Writer) error { return job.Write(ctx, w) }, 0o644)
			}
			if err != nil {
				return errors.New(printable.String(err.Error()))
			}
			for _, text := range job.Notes {
				note(cmd, text)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&renames, "rename", nil, "move a package with its subpackages, or a class: `FROM=TO`; may be repeated")
	flags.StringVarP(&output, "output", "o", "", "the `JAR` to write")
	flags.BoolVar(&failOnClash, "fail-on-clash", false, "write nothing if two inputs have different entries of one name")
	return cmd
}

// printClashes lists the clashes under each pair of inputs.
func printClashes(w io.Writer, clashes []relocate.Clash) {
	var headings []string
	lines := map[string][]string{}
	for _, c := range clashes {
		heading := fmt.Sprintf("gojvm: %s clashes with %s, which wins:", c.Lost.Source(), c.Kept.Source())
		if lines[heading] == nil {
			headings = append(headings, heading)
		}
		line := c.Lost.Name()
		if c.Kept.Name() != line {
			line += ", with " + c.Kept.Name()
		}
		lines[heading] = append(lines[heading], line)
	}
	for _, heading := range headings {
		fmt.Fprintln(w, printable.String(heading))
		for _, line := range lines[heading] {
			fmt.Fprintln(w, "  "+printable.String(line))
		}
	}
}
