package main

import (
	"bufio"
	"errors"

	"github.com/spf13/cobra"
)

func treeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tree LAYOUT",
		Short: "Draw the class loaders with their jars",
		Long: `Draw the class loaders with their jars in search order, Spring Boot's layers,
and the wires between bundles or to a sandbox.

` + layoutHelp,
		Example: `  gojvm tree app.war --common 'tomcat/lib/*'
  gojvm tree --bundles plugins --format dot | dot -Tsvg > loaders.svg`,
	}
	flags := addLayoutFlags(cmd)
	format := cmd.Flags().String("format", "text", "text, or dot for Graphviz")
	cmd.RunE = func(cmd *cobra.Command, application []string) error {
		if len(application) > 1 {
			return errors.New("tree takes one application; see gojvm tree --help")
		}
		if err := checkFormat(*format, "text", "dot"); err != nil {
			return err
		}
		l, err := flags.open(cmd, application...)
		if err != nil {
			return err
		}
		defer l.Close()
		tree, err := l.Tree()
		if err != nil {
			return err
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		if *format == "dot" {
			tree.WriteDOT(out)
		} else {
			tree.WriteText(out)
		}
		return out.Flush()
	}
	return cmd
}
