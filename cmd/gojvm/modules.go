package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/internal/remote"
)

func modulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "modules PID [list | (freeze | activate | unload) MODULE...]",
		Short: "List, freeze, activate or unload the modules of watches in a running gojvm",
		Long: `List, freeze, activate or unload the modules of watches in a running gojvm.
Each gojvm watch is a module, and a Go program may have its own.

MODULE is NAMESPACE/NAME, or NAME in the namespace "default".
NAMESPACE/* is every module of a namespace.`,
		Example: `  gojvm modules 4242
  gojvm modules 4242 freeze watch-1
  gojvm modules 4242 unload 'chaos/*'`,
	}
	format := cmd.Flags().String("format", "text", "text, or json for one object a line")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		lists := len(args) == 1 || len(args) == 2 && args[1] == "list"
		if !lists && (len(args) < 3 || !slices.Contains([]string{"freeze", "activate", "unload"}, args[1])) {
			return errors.New("use gojvm " + cmd.Use)
		}
		client, err := clientFor(args[0])
		if err = errors.Join(err, checkFormat(*format, "text", "json")); err != nil {
			return err
		}
		var modules []remote.Module
		if lists {
			modules, err = client.Modules(cmd.Context())
		} else {
			modules, err = changeModules(cmd.Context(), client, args[1], args[2:])
		}
		if err != nil {
			err = errors.New(printable.String(err.Error()))
		} else if len(modules) == 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "gojvm: process %d has no modules\n", client.PID)
		}
		return errors.Join(err, printModules(cmd.OutOrStdout(), modules, *format))
	}
	return cmd
}

// changeModules stops at a failure, and returns those that it has changed until then.
func changeModules(ctx context.Context, client remote.Client, action string, names []string) (modules []remote.Module, err error) {
	for _, given := range names {
		namespace, name, qualified := strings.Cut(given, "/")
		if !qualified {
			namespace, name = remote.DefaultNamespace, given
		}
		switch name {
		case "":
			return modules, fmt.Errorf("%q names no module", given)
		case "*":
			name = ""
		}
		changed, err := client.Change(ctx, action, namespace, name)
		if modules = append(modules, changed...); err != nil {
			return modules, err
		}
	}
	return modules, nil
}

func printModules(out io.Writer, modules []remote.Module, format string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, m := range modules {
		if format == "json" {
			if err := writeJSONLine(out, m); err != nil {
				return err
			}
			continue
		}
		watches := make([]string, len(m.Watches))
		for i, w := range m.Watches {
			watches[i] = w.String()
		}
		fmt.Fprintln(table, strings.TrimSuffix(m.String()+"\t"+printable.String(m.State)+"\t"+strings.Join(watches, ", "), "\t"))
	}
	return table.Flush()
}
