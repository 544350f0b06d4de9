package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// results are the samples of one run, in Go's benchmark format.
type results struct {
	cpu     string
	cores   string
	names   []string // in the order of the run
	samples map[measure][]float64
}

type measure struct{ benchmark, unit string }

var resultLine = regexp.MustCompile(`^Benchmark(\S+?)(?:-(\d+))?\s+\d+\s+(.*)`)

func readResults(path string) (*results, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r := parseResults(string(text))
	if len(r.names) == 0 {
		return nil, fmt.Errorf("%s has no benchmark results", path)
	}
	return r, nil
}

func parseResults(text string) *results {
	r := &results{cores: "1", samples: map[measure][]float64{}}
	for line := range strings.Lines(text) {
		if cpu, ok := strings.CutPrefix(line, "cpu:"); ok {
			r.cpu = strings.TrimSpace(cpu)
		}
		match := resultLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		if !slices.Contains(r.names, match[1]) {
			r.names = append(r.names, match[1])
		}
		if match[2] != "" {
			r.cores = match[2]
		}
		for fields := strings.Fields(match[3]); len(fields) >= 2; fields = fields[2:] {
			if value, err := strconv.ParseFloat(fields[0], 64); err == nil {
				m := measure{match[1], fields[1]}
				r.samples[m] = append(r.samples[m], value)
			}
		}
	}
	return r
}

// median is 0 for what was not measured.
func (r *results) median(m measure) float64 {
	if len(r.samples[m]) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(r.samples[m]))[len(r.samples[m])/2]
}

// checkAllocations compares the lowest counts, since a collection that empties a pool can only add to one.
func checkAllocations(old, current *results) error {
	var rises []error
	for _, name := range current.names {
		m := measure{name, "allocs/op"}
		if before, now := old.samples[m], current.samples[m]; len(before) > 0 && len(now) > 0 && slices.Min(now) > slices.Min(before) {
			rises = append(rises, fmt.Errorf("%s makes %g allocations, up from %g", name, slices.Min(now), slices.Min(before)))
		}
	}
	return errors.Join(rises...)
}
