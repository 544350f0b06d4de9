package loader

import (
	"hash/maphash"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classfile"
)

// This file only feeds verifier/order.go, which says what would be lost without it. It is
// here because the verifier reads no JDK.

// startupNames returns a function for verifier.Options.StartupName. Its first call reads the JDK.
func (s *System) startupNames() func(name string) (turn int, known bool) {
	turns := sync.OnceValue(s.readStartupNames)
	return func(name string) (int, bool) {
		turn, known := turns()[maphash.String(s.seed, name)]
		return turn, known
	}
}

// readStartupNames numbers, by hash, what look like method names in the classes of HotSpot's class-data archive.
// They only refine a prediction, so it passes over what it cannot read.
func (s *System) readStartupNames() map[uint64]int {
	list, _ := s.jdk.ReadFile("lib/classlist")
	base, _ := s.image.Module(baseModule)
	if base == nil {
		return nil
	}
	turns := make(map[uint64]int, 20_000)
	var buffer []byte
	for line := range strings.Lines(string(list)) {
		name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		entry, found := base.Find(name + ".class")
		if !found {
			continue
		}
		buffer, _ = entry.AppendTo(buffer[:0])
		class, err := classfile.Parse(buffer)
		if err != nil {
			continue
		}
		for i := range class.Pool.Len() {
			if text := class.Pool.UTF8(i); text != "" && text[0] >= '_' && !strings.Contains(text, "/") {
				if hash := maphash.String(s.seed, text); turns[hash] == 0 {
					turns[hash] = len(turns) + 1
				}
			}
		}
	}
	return turns
}
