package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/home"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/internal/runnable"
)

func homeCommand() *cobra.Command {
	var javaHome string
	cmd := &cobra.Command{
		Use:   "home DIR",
		Short: "Make a folder that Maven, Gradle and start scripts take for a JDK",
		Long: `Make a folder that tools take for a JDK. Its bin/java, bin/javac, bin/jar and so on are
copies of this gojvm, and the rest is links to the real JDK. Inside it java.home is
that folder, so child processes stay on gojvm.

DIR must be new, empty, or an earlier home, which is renewed.`,
		Example: `  gojvm home ~/jdks/gojvm && JAVA_HOME=~/jdks/gojvm mvn test`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("home needs one folder; see gojvm home --help")
			}
			report, err := makeHome(args[0], javaHome)
			if err != nil {
				return errors.New(printable.String(err.Error()))
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), printable.String(report))
			return err
		},
	}
	cmd.Flags().StringVar(&javaHome, "java-home", "", "the real JDK's `DIR` (default: JAVA_HOME, else the java on PATH)")
	return cmd
}

func makeHome(dir, javaHome string) (report string, err error) {
	if runtime.GOOS != "linux" {
		return "", errors.New("a home runs Java, which needs Linux")
	}
	jdk, err := classpath.FindJDK(javaHome)
	if err != nil {
		return "", err
	}
	if err := runnable.Check(jdk.Home, jdk.Release); err != nil {
		return "", err
	}
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	realJDK, err := home.Make(dir, jdk.Home, executable)
	return fmt.Sprintf("Set JAVA_HOME to %s to run gojvm on the JDK %d in %s.", dir, jdk.Release, realJDK), err
}
