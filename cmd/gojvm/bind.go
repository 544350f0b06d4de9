package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/bind"
	"github.com/gojvm/gojvm/internal/printable"
)

func bindCommand() *cobra.Command {
	var job bind.Job
	var javaHome, output string
	cmd := &cobra.Command{
		Use:   "bind [-cp PATH] --package NAME [-o FILE] CLASS...",
		Short: "Generate typed Go for Java classes",
		Long: `Generate Go types and functions for the public members of Java classes, which call
them through package interp.

A CLASS is a name such as java.util.Map.Entry, and includes the public classes nested
in it; or a package, 'a.b.*'; or one with its subpackages, 'a.b.**'; or what a module
of the JDK exports, 'java.base/*'.

If FILE exists, what it declares keeps its Go name, whatever the library has added.`,
		Example: `  //go:generate gojvm bind -cp lib/libphonenumber.jar -o phone.go com.google.i18n.phonenumbers.*`,
		RunE: func(cmd *cobra.Command, classes []string) error {
			if job.Classes = classes; job.Package == "" || len(classes) == 0 {
				return errors.New("bind needs --package NAME and at least one class; see gojvm bind --help")
			}
			if err := runBind(cmd, job, javaHome, output); err != nil {
				return errors.New(printable.String(err.Error()))
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&job.ClassPath, "class-path", "", "the `PATH` that has the classes and their supertypes; also -cp")
	flags.StringVar(&job.Package, "package", os.Getenv("GOPACKAGE"), "the `NAME` of the Go package, which go generate supplies")
	flags.StringVarP(&output, "output", "o", "", "the `FILE` to write (default standard output)")
	flags.StringVar(&javaHome, "java-home", "", "`DIR` of the JDK (default JAVA_HOME, else java on PATH)")
	return cmd
}

func runBind(cmd *cobra.Command, job bind.Job, javaHome, output string) (err error) {
	if job.JDK, err = classpath.FindJDK(javaHome); err != nil {
		return err
	}
	if info, err := os.Stat(output); err == nil && info.Mode().IsRegular() {
		if job.Earlier, err = os.ReadFile(output); err != nil {
			return err
		}
		if len(job.Earlier) > 0 && !bytes.Contains(job.Earlier, []byte(bind.Header)) {
			return fmt.Errorf("%s was not written by gojvm bind; delete it, or name another file", output)
		}
	}
	source, notes, err := job.Generate()
	if err != nil {
		return err
	}
	for _, text := range notes {
		note(cmd, text)
	}
	if output == "" {
		_, err = cmd.OutOrStdout().Write(source)
		return err
	}
	if err := makeFolderOf(output); err != nil {
		return err
	}
	return replaceFile(output, bytes.NewReader(source), 0o644)
}
