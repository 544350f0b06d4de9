package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAllocations(t *testing.T) {
	old := parseResults("BenchmarkParse/gojvm-2 100 20 ns/op 3 allocs/op\nBenchmarkGone-2 1 1 ns/op 0 allocs/op\n")
	slower := parseResults("BenchmarkParse/gojvm-8 100 900 ns/op 4 allocs/op\r\nBenchmarkParse/gojvm-8 100 900 ns/op 3 allocs/op\r\nBenchmarkNew 1 1 ns/op 9 allocs/op")
	assert.NoError(t, checkAllocations(old, slower))
	assert.EqualError(t, checkAllocations(old, parseResults("BenchmarkParse/gojvm-2 100 1 ns/op 4 allocs/op")), "Parse/gojvm makes 4 allocations, up from 3")
}

func TestReport(t *testing.T) {
	text := "cpu: Example\nBenchmarkParse/gojvm-2 9 1000 ns/op\nBenchmarkParse/asm-2 9 4000 ns/op\n" +
		"BenchmarkParse/classfile-api-2 9 2000 ns/op\nBenchmarkFrames/gojvm-2 9 1000 ns/op\nBenchmarkFrames/asm-2 9 2000 ns/op\n" +
		"BenchmarkLoadedClassLookup/one-core/gojvm-deep-2 9 15 ns/op\nBenchmarkLoadedClassLookup/one-core/map-2 9 10 ns/op\n" +
		"BenchmarkProcess/programs/Slow-2 1 8e8 ns/op 1e9 peer-ns/op\nBenchmarkCliffs/boxing-2 1 30 ns/op 10 peer-ns/op\n" +
		"BenchmarkWarm/H2-2 1 8e6 ns/op 1e6 peer-ns/op 3e8 first-ns 2e8 peer-first-ns 100 peak-B 400 peer-peak-B\n" +
		"BenchmarkWarm/Asm-2 1 2e6 ns/op 1e6 peer-ns/op 3e8 first-ns 2e8 peer-first-ns 100 peak-B 400 peer-peak-B\n" +
		"BenchmarkCallFromGo/map-2 9 10 ns/op\nBenchmarkCallFromGo/bound-2 9 30 ns/op\nBenchmarkCallFromGo/bound-cancellable-2 9 90 ns/op\n" +
		"BenchmarkRequests-2 1 2000 req/s 5000 peer-req/s\n"
	docs := t.TempDir()
	page := filepath.Join(docs, "performance.md")
	require.NoError(t, os.WriteFile(page, []byte("top\n<!-- summary: written by make bench -->\nstale\n<!-- end of summary -->\n"+
		"<!-- warm: written by make bench -->\n<!-- end of warm -->\n<!-- idioms: written by make bench -->\n<!-- end of idioms -->\n"+
		"<!-- programs: written by make bench -->\n<!-- end of programs -->\nbottom\n"), 0o644))
	require.ErrorContains(t, writeReport(parseResults(text), docs), "the results lack")

	for _, name := range []string{"relocate", "check", "classes/verify", "classes/load", "Hello", "FirstLambda", "programs/Fast", "apps/H2", "SpringBoot", "memory/Hello", "memory/SpringBoot"} {
		text += fmt.Sprintf("BenchmarkProcess/%s-2 1 2e8 ns/op 1e9 peer-ns/op 1048576 peak-B 2097152 peer-peak-B\n", name)
	}
	require.NoError(t, writeReport(parseResults(text), docs))
	written, err := os.ReadFile(page)
	require.NoError(t, err)
	for _, want := range []string{
		"| Parse a class | warm ASM | **0.25** | 0.7 | 1.0 µs against 4.0 µs |", "| **0.40** | 0.9 | mean of 2; the worst is 0.80 |",
		"| **0.50** | 1 | 1 MB against 2 MB |", "| Slow | 800 ms | 0.80 |", "| boxing | 30 ns | 3.0 |", "top\n", "bottom\n",
		"| Libraries, once warm | java | **4.00** | 3 | mean of 2; the worst is 8.00 |", "| H2 | 8 ms | **8.0** | 1.50 | 0.25 |",
		"| **2.50** | 3 | 2000 a second against 5000 |",
	} {
		assert.Contains(t, string(written), want)
	}
	assert.NotContains(t, string(written), "stale")

	svg, err := os.ReadFile(filepath.Join(docs, "performance.svg"))
	require.NoError(t, err)
	var drawn struct {
		Boxes []struct{} `xml:"rect"`
	}
	require.NoError(t, xml.Unmarshal(svg, &drawn))
	assert.Len(t, drawn.Boxes, 1+22)
}
