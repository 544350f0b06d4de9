package jit

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/passes"
)

// Debug has the options for those who work on the compiler.
type Debug struct {
	// List names the methods, by a part of "class::method", that are listed after each pass.
	List string
	// Only, unless it is empty, has the last bits of the hashes of the methods to compile, for bisecting.
	Only string
	// Check validates the function after each pass, and makes a failure of the compiler end the VM.
	Check bool
	// ExitPeriod, unless it is zero, makes compiled code exit at one in so many of the places where it can.
	ExitPeriod int
	// Calls, unless it is zero, is how often a method is called before it is compiled. The caller then waits.
	Calls int
	// NoBarriers is for the test that must fail without write barriers.
	NoBarriers bool
}

// ParseDebug reads settings such as "check,list=HashMap::get".
func ParseDebug(settings string) (d Debug, err error) {
	for setting := range strings.FieldsFuncSeq(settings, func(r rune) bool { return r == ',' }) {
		switch name, value, _ := strings.Cut(strings.TrimSpace(setting), "="); name {
		case "list":
			d.List = value
		case "only":
			d.Only = value
		case "check":
			d.Check = true
		case "exits":
			d.ExitPeriod, err = strconv.Atoi(value)
		case "calls":
			d.Calls, err = strconv.Atoi(value)
		case "nobarriers":
			d.NoBarriers = true
		default:
			err = errors.New("there is no such setting")
		}
		if err != nil {
			return d, fmt.Errorf("%q: %w", setting, err)
		}
	}
	return d, nil
}

func (d *Debug) passes(exitCounter *int32) []passes.Pass {
	all := slices.Clip(passes.All)
	if d.ExitPeriod > 0 {
		all = append(all, passes.ExitOften(exitCounter, d.ExitPeriod))
	}
	if d.NoBarriers {
		all = append(all, passes.DropBarriers)
	}
	return all
}

// hashOf is the same in each run, but for the classes that get a new name in each.
func hashOf(name string) string { return fmt.Sprintf("%032b", crc32.ChecksumIEEE([]byte(name))) }

func (d *Debug) selects(c *heap.Code) bool {
	return d.Only == "" || strings.HasSuffix(hashOf(nameOf(c, nil)), d.Only)
}
