// Command figures reads the output of go test -bench.
//
//	figures report RESULTS DOCS    rewrites the tables in DOCS/performance.md, and the chart beside it
//	figures allocations OLD NEW    fails if a benchmark allocates more often than it did
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "figures:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 3 || args[0] != "report" && args[0] != "allocations" {
		return errors.New("usage: figures report RESULTS DOCS | figures allocations OLD NEW")
	}
	first, err := readResults(args[1])
	if err != nil {
		return err
	}
	if args[0] == "report" {
		return writeReport(first, args[2])
	}
	second, err := readResults(args[2])
	if err != nil {
		return err
	}
	return checkAllocations(first, second)
}
