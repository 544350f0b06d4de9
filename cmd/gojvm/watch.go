package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/internal/remote"
)

func watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch PID PATTERN",
		Short: "Show the calls of methods in a running gojvm, or inject faults into them",
		Long: `Show the calls of methods in a running gojvm, with their arguments, results,
exceptions and durations. The hooks go when this command ends, however it does.

PATTERN is CLASS.METHOD, or CLASS for all its methods, with * and ? as wildcards.
CLASS+ includes subtypes, and a descriptor such as (I) picks an overload.`,
		Example: `  gojvm watch 4242 'shop.*Controller.*'
  gojvm watch 4242 'java.sql.Statement+.execute*' --slower-than 50ms --format json
  gojvm watch 4242 shop.Payments.charge --count 3 --throw 'java.io.IOException: no route'`,
	}
	var request remote.Request
	flags := cmd.Flags()
	format := flags.String("format", "text", "text, or json for one object a line")
	limit := flags.Duration("for", 0, "end after this long, such as 30s")
	flags.Int64VarP(&request.Count, "count", "n", 0, "end after this many calls")
	flags.DurationVar(&request.SlowerThan, "slower-than", 0, "show only the calls that take at least this long")
	flags.BoolVar(&request.Calls, "calls", false, "also show the calls that each call makes")
	flags.BoolVar(&request.NoToString, "no-tostring", false, "do not call toString on arguments and results")
	flags.DurationVar(&request.Delay, "delay", 0, "make each call wait this long first")
	throw := flags.String("throw", "", "make each call throw `CLASS[:MESSAGE]` at once")
	result := flags.String("return", "", "make each call return `VALUE` at once: a number, true, false, text, null or void")
	flags.StringVar(&request.Namespace, "namespace", remote.DefaultNamespace, "the namespace of the watch's module")
	flags.StringVar(&request.Name, "name", "", "the name of the watch's module (default watch-N)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 {
			return errors.New("watch takes a process ID and a pattern, in quotes if it has * or $; see gojvm watch --help")
		}
		if request.Pattern = args[1]; flags.Changed("throw") {
			request.Throw = throw
		}
		if flags.Changed("return") {
			request.Return = result
		}
		if *limit < 0 {
			return errors.New("--for must not be negative")
		}
		client, err := clientFor(args[0])
		if err = errors.Join(err, checkFormat(*format, "text", "json"), request.Check()); err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		printer := eventPrinter{out: cmd.OutOrStdout(), notes: cmd.ErrOrStderr(), json: *format == "json", limit: *limit, stop: stop}
		if err := client.Watch(ctx, request, printer.print); err != nil && ctx.Err() == nil {
			return errors.New(printable.String(err.Error()))
		}
		if printer.faulted {
			return errFound
		}
		return nil
	}
	return cmd
}

func clientFor(pid string) (remote.Client, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(pid), 10, 32)
	if err != nil || n <= 0 {
		return remote.Client{}, fmt.Errorf("%q is not a process ID", pid)
	}
	return remote.Client{PID: int(n)}, nil
}

// An eventPrinter keeps standard output for calls.
type eventPrinter struct {
	out, notes    io.Writer
	json, faulted bool
	limit         time.Duration
	stop          context.CancelFunc
}

func (p *eventPrinter) print(event remote.Event) (err error) {
	note := func(format string, args ...any) { fmt.Fprintf(p.notes, "gojvm: "+format+"\n", args...) }
	switch {
	case event.Call != nil && p.json:
		err = writeJSONLine(p.out, event.Call)
	case event.Call != nil:
		_, err = fmt.Fprintln(p.out, event.Call)
	case event.Started != nil:
		if p.limit > 0 {
			time.AfterFunc(p.limit, p.stop)
		}
		for _, w := range event.Started.Watches {
			if note("watching %s as module %s", w, event.Started); w.Methods == 0 {
				note("no loaded class has such a method; classes that are loaded later will be watched")
			}
		}
	case event.Dropped > 0:
		note("%d calls were left out, because they came faster than they were read", event.Dropped)
	case event.Fault != "":
		p.faulted = true
		note("%s; the call went on unchanged", printable.String(event.Fault))
	case event.Ended != "":
		note("%s", printable.String(event.Ended))
	}
	return err
}

func writeJSONLine(w io.Writer, x any) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out.Encode(x)
}
