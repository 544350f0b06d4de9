package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A row is one comparison with a peer.
type row struct {
	work, peer string
	ratio      float64
	detail     string
	target     float64 // 0 if there is none
}

func (r *results) rows() (rows []row, err error) {
	add := func(work, peer string, target float64, ours, theirs measure) {
		a, b := r.median(ours), r.median(theirs)
		if a == 0 || b == 0 {
			if target != 0 {
				err = fmt.Errorf("the results lack %s or its peer", ours.benchmark)
			}
			return
		}
		rows = append(rows, row{work, peer, a / b, amount(a, ours.unit) + " against " + amount(b, ours.unit), target})
	}
	pair := func(work, peer string, target float64, ours, theirs string) {
		add(work, peer, target, measure{ours, "ns/op"}, measure{theirs, "ns/op"})
	}
	process := func(work, peer string, target float64, name, unit string) {
		add(work, peer, target, measure{"Process/" + name, unit}, measure{"Process/" + name, "peer-" + unit})
	}
	mean := func(work, peer string, target float64, group, unit string) {
		sum, worst, names := 0.0, 0.0, r.under(group+"/")
		for _, name := range names {
			ratio := r.toPeer(name, unit)
			sum, worst = sum+math.Log(ratio), max(worst, ratio)
		}
		if len(names) == 0 {
			err = fmt.Errorf("the results lack %s", group)
		}
		rows = append(rows, row{work, peer, math.Exp(sum / float64(len(names))), fmt.Sprintf("mean of %d; the worst is %.2f", len(names), worst), target})
	}
	mean("Libraries, once warm", "java", 3, "Warm", "ns/op")
	mean("Libraries, first round", "java", 1.2, "Warm", "first-ns")
	mean("Libraries, peak memory", "java", 0.6, "Warm", "peak-B")
	mean("Idioms, once warm", "java", 0, "Cliffs", "ns/op")
	// Turned over, so that less is better here too.
	if ours, theirs := r.median(measure{"Requests", "req/s"}), r.median(measure{"Requests", "peer-req/s"}); ours == 0 {
		err = errors.New("the results lack Requests")
	} else {
		rows = append(rows, row{"Spring Boot, a request once warm", "java", theirs / ours, fmt.Sprintf("%.0f a second against %.0f", ours, theirs), 3})
	}
	pair("Parse a class", "warm ASM", 0.7, "Parse/gojvm", "Parse/asm")
	pair("Parse a class", "warm ClassFile API", 1, "Parse/gojvm", "Parse/classfile-api")
	pair("Rewrite a class, with frames", "warm ASM", 0.7, "Frames/gojvm", "Frames/asm")
	pair("Inflate a class", "klauspost/compress", 0, "Inflate/gojvm", "Inflate/klauspost")
	process("Relocate Guava and Jackson", "Maven's shade plugin", 0.2, "relocate", "ns/op")
	process("Verify seven jars", "java", 0.2, "classes/verify", "ns/op")
	process("Check Spring Boot", "starting it on java", 0.33, "check", "ns/op")
	process("Load seven jars", "java", 0.5, "classes/load", "ns/op")
	pair("Look up a loaded class", "a Go map", 2, "LoadedClassLookup/one-core/gojvm-deep", "LoadedClassLookup/one-core/map")
	pair("A bound call from Go", "a Go map", 4, "CallFromGo/bound", "CallFromGo/map")
	pair("A bound call that can be cancelled", "a Go map", 10, "CallFromGo/bound-cancellable", "CallFromGo/map")
	process("Hello World", "java", 1, "Hello", "ns/op")
	process("First lambda, concatenation, record", "java", 0.7, "FirstLambda", "ns/op")
	mean("Small programs", "java", 0.9, "Process/programs", "ns/op")
	mean("Real applications", "java", 0, "Process/apps", "ns/op")
	process("Spring Boot, to first response", "java", 1, "SpringBoot", "ns/op")
	for _, kind := range [][2]string{{"call", "an empty call"}, {"callback", "a callback"}} {
		add("JNI, "+kind[1], "java", 0, measure{"JNI/" + kind[0], "ns/op"}, measure{"JNI/" + kind[0], "peer-ns/op"})
	}
	process("Peak memory, Hello World", "java", 1, "memory/Hello", "peak-B")
	process("Peak memory, Spring Boot", "java", 1, "memory/SpringBoot", "peak-B")
	for _, crowd := range [][2]string{{"A million virtual threads", "Crowds/Parked"}, {"9,000 idle connections", "Crowds/Connected"}} {
		add(crowd[0], "java", 0, measure{crowd[1], "ns/op"}, measure{crowd[1], "peer-ns/op"})
		add(crowd[0]+", peak memory", "java", 0, measure{crowd[1], "peak-B"}, measure{crowd[1], "peer-peak-B"})
	}
	return rows, err
}

func (r *results) under(prefix string) (names []string) {
	for _, name := range r.names {
		if strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}

func (r *results) toPeer(name, unit string) float64 {
	return r.median(measure{name, unit}) / r.median(measure{name, "peer-" + unit})
}

func amount(value float64, unit string) string {
	switch {
	case unit == "peak-B":
		return fmt.Sprintf("%.0f MB", value/(1<<20))
	case value >= 1e9:
		return fmt.Sprintf("%.1f s", value/1e9)
	case value >= 1e6:
		return fmt.Sprintf("%.0f ms", value/1e6)
	case value >= 1e3:
		return fmt.Sprintf("%.1f µs", value/1e3)
	}
	return fmt.Sprintf("%.0f ns", value)
}

func (r *results) summary(rows []row) string {
	var s strings.Builder
	fmt.Fprintf(&s, "Measured on %s cores of an %s, with %s.\n\n", r.cores, r.cpu, runtime.Version())
	s.WriteString("| Work | Peer | Ratio | Target | gojvm against the peer |\n|---|---|---|---|---|\n")
	for _, row := range rows {
		target := ""
		if row.target != 0 {
			target = fmt.Sprint(row.target)
		}
		fmt.Fprintf(&s, "| %s | %s | **%.2f** | %s | %s |\n", row.work, row.peer, row.ratio, target, row.detail)
	}
	return s.String()
}

func (r *results) eachProgram() string {
	var s strings.Builder
	s.WriteString("| Program | gojvm | Ratio to `java` |\n|---|---|---|\n")
	for _, name := range slices.Concat(r.under("Process/programs/"), r.under("Process/apps/")) {
		fmt.Fprintf(&s, "| %s | %s | %.2f |\n", path.Base(name), amount(r.median(measure{name, "ns/op"}), "ns/op"), r.toPeer(name, "ns/op"))
	}
	return s.String()
}

// slowestIdioms lists those that are furthest behind the peer.
func (r *results) slowestIdioms() string {
	const listed = 8
	names := r.under("Cliffs/")
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(r.toPeer(b, "ns/op"), r.toPeer(a, "ns/op")) })
	var s strings.Builder
	s.WriteString("| Idiom | gojvm | Ratio to `java` |\n|---|---|---|\n")
	for _, name := range names[:min(listed, len(names))] {
		fmt.Fprintf(&s, "| %s | %s | %.1f |\n", path.Base(name), amount(r.median(measure{name, "ns/op"}), "ns/op"), r.toPeer(name, "ns/op"))
	}
	return s.String()
}

func (r *results) eachWorkload() string {
	var s strings.Builder
	s.WriteString("| Workload | A warm round on gojvm | Ratio to `java` | First round | Peak memory |\n|---|---|---|---|---|\n")
	for _, name := range r.under("Warm/") {
		fmt.Fprintf(&s, "| %s | %s | **%.1f** | %.2f | %.2f |\n", path.Base(name), amount(r.median(measure{name, "ns/op"}), "ns/op"),
			r.toPeer(name, "ns/op"), r.toPeer(name, "first-ns"), r.toPeer(name, "peak-B"))
	}
	return s.String()
}

// replaceSection rewrites what stands between the two comments that name a section.
func replaceSection(page, name, content string) (string, error) {
	opening, closing := "<!-- "+name+": written by make bench -->\n", "<!-- end of "+name+" -->"
	before, rest, opened := strings.Cut(page, opening)
	_, after, closed := strings.Cut(rest, closing)
	if !opened || !closed {
		return "", fmt.Errorf("the page has no section %q", name)
	}
	return before + opening + content + closing + after, nil
}

func writeReport(r *results, docs string) error {
	rows, err := r.rows()
	if err != nil {
		return err
	}
	file := filepath.Join(docs, "performance.md")
	old, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	page := string(old)
	for name, content := range map[string]string{"summary": r.summary(rows), "warm": r.eachWorkload(), "idioms": r.slowestIdioms(), "programs": r.eachProgram()} {
		if page, err = replaceSection(page, name, content); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	if err := os.WriteFile(file, []byte(page), 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(docs, "performance.svg"), []byte(chart(rows)), 0o644)
}
