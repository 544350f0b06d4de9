// Package pprof writes CPU profiles in the format of "go tool pprof".
//
// The format is a small protocol buffer. It is encoded here because pprof's own
// package would add its regular expressions to the start-up of every run.
package pprof

import (
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"time"
)

// A Location is a line of a function.
type Location struct {
	Function, File string
	Line           int
}

// A Profile sums processor time by call stack. The zero value is empty.
type Profile struct {
	locations numbering[Location]
	stacks    numbering[string] // each a packed list of location numbers
	times     []time.Duration   // by stack
}

// A numbering gives values the numbers from 1 on.
type numbering[T comparable] struct {
	numbers map[T]uint64
	values  []T
}

func (n *numbering[T]) of(value T) uint64 {
	if n.numbers[value] == 0 {
		if n.numbers == nil {
			n.numbers = map[T]uint64{}
		}
		n.values = append(n.values, value)
		n.numbers[value] = uint64(len(n.values))
	}
	return n.numbers[value]
}

// Add charges time to a stack, given from the top down.
func (p *Profile) Add(stack []Location, spent time.Duration) {
	var packed []byte
	for _, l := range stack {
		packed = binary.AppendUvarint(packed, p.locations.of(l))
	}
	i := p.stacks.of(string(packed)) - 1
	if i == uint64(len(p.times)) {
		p.times = append(p.times, 0)
	}
	p.times[i] += spent
}

// A message is an encoded protocol buffer. The field numbers are those of profile.proto.
type message []byte

func (m message) number(field, value uint64) message {
	return binary.AppendUvarint(binary.AppendUvarint(m, field<<3), value)
}

func (m message) bytes(field uint64, value []byte) message {
	return append(binary.AppendUvarint(binary.AppendUvarint(m, field<<3|2), uint64(len(value))), value...)
}

// Write writes the profile of a run that began at start and ends now.
func (p *Profile) Write(w io.Writer, start time.Time) error {
	const sampleType, sample, mapping, location, function, stringTable, timeNanos, durationNanos = 1, 2, 3, 4, 5, 6, 9, 10
	const hasFunctions, hasFileNames, hasLineNumbers = 7, 8, 9
	var texts numbering[string]
	var functions numbering[Location]

	m := message{}.bytes(sampleType, message{}.number(1, texts.of("cpu")).number(2, texts.of("nanoseconds")))
	m = m.number(timeNanos, uint64(start.UnixNano())).number(durationNanos, uint64(time.Since(start)))
	m = m.bytes(mapping, message{}.number(1, 1).number(hasFunctions, 1).number(hasFileNames, 1).number(hasLineNumbers, 1))
	for i, stack := range p.stacks.values {
		m = m.bytes(sample, message{}.bytes(1, []byte(stack)).number(2, uint64(p.times[i])))
	}
	for i, l := range p.locations.values {
		line := message{}.number(1, functions.of(Location{Function: l.Function, File: l.File})).number(2, uint64(max(l.Line, 0)))
		m = m.bytes(location, message{}.number(1, uint64(i+1)).number(2, 1).bytes(4, line))
	}
	for i, f := range functions.values {
		m = m.bytes(function, message{}.number(1, uint64(i+1)).number(2, texts.of(f.Function)).number(4, texts.of(f.File)))
	}
	for _, text := range append([]string{""}, texts.values...) {
		m = m.bytes(stringTable, []byte(text))
	}
	compressed := gzip.NewWriter(w)
	_, err := compressed.Write(m)
	return errors.Join(err, compressed.Close())
}
