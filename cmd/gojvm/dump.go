package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/dump"
	"github.com/gojvm/gojvm/internal/printable"
)

func dumpCommand() *cobra.Command {
	var code, verbose bool
	var classPath, javaHome, format string
	cmd := &cobra.Command{
		Use:   "dump [flags] TARGET...",
		Short: "Print class files, as javap does",
		Long: `Print the members of class files, private ones included.

A target is a class name, which is looked for on the class path and then in the
JDK; a class file; a directory or jar; something in a jar, after "!/"; or
jrt:/, jrt:/MODULE, or a folder or file in that.

The exit code is 0 if all was printed, 1 if a class is malformed or not found,
and 2 if input cannot be read.`,
		Example: `  gojvm dump java.util.Map.Entry
  gojvm dump -c -cp app.jar com.example.Main
  gojvm dump -v --format json build/classes`,
		RunE: func(cmd *cobra.Command, targets []string) error {
			d := dumper{stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
			d.print = map[string]dump.Printer{"text": dump.Text, "json": dump.JSON}[format]
			switch {
			case len(targets) == 0:
				return errors.New("dump needs a class name, class file, directory or jar; see gojvm dump --help")
			case d.print == nil:
				return fmt.Errorf("unknown format %q: use text or json", format)
			case verbose:
				d.detail = dump.Everything
			case code:
				d.detail = dump.Code
			}
			jdk, err := classpath.FindJDK(javaHome)
			if err != nil && !errors.Is(err, classpath.ErrNoJDK) {
				return err
			}
			finder := dump.NewFinder(jdk, cmp.Or(classPath, os.Getenv("CLASSPATH"), "."))
			defer finder.Close()
			return d.run(finder, targets)
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&code, "code", "c", false, "also print instructions and exception tables")
	flags.BoolVarP(&verbose, "verbose", "v", false, "print everything: code, flags, the constant pool and all attributes")
	flags.BoolP("private", "p", false, "accepted as in javap; private members are always printed")
	flags.StringVar(&classPath, "class-path", "", "`PATH` in which to look for class names (also -cp; default CLASSPATH, else .)")
	flags.StringVar(&javaHome, "java-home", "", "`DIR` of the JDK to look in (default JAVA_HOME, else java on PATH)")
	flags.StringVar(&format, "format", "text", "text, or json for one object a class")
	return cmd
}

// A dumper prints classes, and goes on after a bad one.
type dumper struct {
	stdout, stderr io.Writer
	print          dump.Printer
	detail         dump.Detail

	found, unreadable bool
}

func (d *dumper) run(finder *dump.Finder, targets []string) error {
	for _, err := range finder.Skipped() {
		fmt.Fprintln(d.stderr, "gojvm: left out of the class path:", printable.String(err.Error()))
	}
	for _, target := range targets {
		entries, err := finder.Find(target)
		if err != nil {
			d.report(err, errors.Is(err, dump.ErrNoClass))
		}
		for _, entry := range entries {
			if err := d.dump(entry); err != nil {
				return err
			}
		}
	}
	switch {
	case d.unreadable:
		return errors.New("not all of the input could be read")
	case d.found:
		return errFound
	default:
		return nil
	}
}

// dump prints one class file. It returns an error only if the output cannot be written.
func (d *dumper) dump(entry classpath.Entry) error {
	data, err := entry.Read()
	if err != nil {
		d.report(err, false)
		return nil
	}
	class, err := classfile.Parse(data)
	if err == nil {
		err = d.print(d.stdout, class, entry.Location(), d.detail)
	}
	if _, malformed := errors.AsType[*classfile.FormatError](err); malformed {
		d.report(fmt.Errorf("%s: %w", entry.Location(), err), true)
		return nil
	}
	return err
}

func (d *dumper) report(err error, isFinding bool) {
	fmt.Fprintln(d.stderr, "gojvm:", printable.String(err.Error()))
	d.found, d.unreadable = d.found || isFinding, d.unreadable || !isFinding
}
