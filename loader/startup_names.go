package loader

import (
	"hash/maphash"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classfile"
)

// startupNames returns a function for verifier.Options.StartupName. Its first call reads the JDK.
func (s *System) startupNames() func(name string) (turn int, known bool) {
	turns := sync.OnceValue(s.readStartupNames)
	return func(name string) (int, bool) {
		turn, known := turns()[maphash.String(s.seed, name)]
		return turn, known
	}
}

// readStartupNames numbers, by hash, the names in the classes of HotSpot's class-data archive.
// They only refine a prediction, so it passes over what it cannot read.
func (s *System) readStartupNames() map[uint64]int {
	list, _ := s.jdk.ReadFile("lib/classlist")
	base, _ := s.image.Module(baseModule)
	if base == nil {
		return nil
	}
	turns := map[uint64]int{}
	for name := range strings.FieldsSeq(string(list)) {
		data, err := base.ReadFile(name + ".class")
		if err != nil {
			continue
		}
		class, err := classfile.Parse(data)
		if err != nil {
			continue
		}
		for i := range class.Pool.Len() {
			if text := class.Pool.UTF8(i); text != "" && !strings.ContainsAny(text, "(/") {
				if hash := maphash.String(s.seed, text); turns[hash] == 0 {
					turns[hash] = len(turns) + 1
				}
			}
		}
	}
	return turns
}
