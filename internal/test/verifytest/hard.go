package verifytest

import (
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// A HardMethod is valid code, close to the 64 KB limit, on which a naive
// verifier needs time or memory that grows with the square of its size or worse.
type HardMethod struct {
	Name  string
	Major uint16
	Class
}

// each repeats code with # standing for each number from first to last, which
// may count down, and with #+ and #- for its neighbors.
func each(first, last int, code string) string {
	step := 1
	if last < first {
		step = -1
	}
	var b strings.Builder
	for i := first; i != last+step; i += step {
		b.WriteString(strings.NewReplacer("#+", strconv.Itoa(i+1), "#-", strconv.Itoa(i-1), "#", strconv.Itoa(i)).Replace(code) + "\n")
	}
	return b.String()
}

// HardMethods returns methods with thousands of branches, handlers or subroutines.
func HardMethods() []HardMethod {
	var all []HardMethod
	inferred := func(name, code string) {
		all = append(all, HardMethod{name + "/inferred", classfile.Java5, Class{Stack: 65535, Locals: 65535, Code: code}})
	}
	both := func(name, code string) {
		inferred(name, code)
		all = append(all, HardMethod{name + "/checked", classfile.Java8, Class{Stack: 65535, Locals: 65535, Code: code}})
	}
	const caught = "frame | Ljava/lang/Throwable;"
	ints := func(count int) string { return each(1, count, "iconst_0, istore #") }

	both("branches", each(1, 16000, "iconst_0, ifeq b#, b#: frame")+"return")
	both("backward jumps", "goto b10000, b0: frame, return,"+each(1, 10000, "b#: frame, goto b#-"))
	both("branches over many locals", ints(6000)+each(1, 8000, "iconst_0, ifeq end")+"end: frame top "+strings.Repeat("I", 6000)+", return")
	both("branches over a deep stack", each(1, 30000, "iconst_0")+each(1, 8000, "iconst_0, ifeq end")+"end: frame | "+strings.Repeat("I", 30000)+", return")
	both("switch", "iconst_0, tableswitch c1 "+strings.ReplaceAll(each(1, 13000, "c#"), "\n", " ")+","+each(1, 13000, "c#: frame, return"))
	both("constructors", ints(5000)+each(1, 6000, "new java/lang/Object, invokespecial java/lang/Object <init> ()V")+"return")
	both("handlers for one target", "from:,"+each(1, 15000, "iconst_0, istore_0, fconst_0, fstore_0")+
		"to: return, h: "+caught+", athrow,"+each(1, 65535, "catch from to h"))
	both("handlers over many stores", "from:,"+ints(10000)+"to: return,"+each(1, 5000, "h#: "+caught+", athrow, catch from to h#"))
	both("nested handlers", ints(5000)+each(1, 5000, "from#: fconst_0, fstore #")+"to: return,"+
		each(1, 5000, "h#: "+caught+", athrow, catch from# to h#"))
	both("chained handlers", "goto t7000, t0: "+caught+", athrow,"+
		each(1, 6999, "t#: "+caught+", athrow, e#:, catch t# e# t#-")+"t7000: frame, aconst_null, athrow, end:, catch t7000 end t6999")

	inferred("nested loops", ints(4000)+"b0:,"+each(1, 4000, "b#: fconst_0, fstore #, iconst_0, ifeq b#-")+"return")
	inferred("one loop with many exits", ints(4000)+"loop:,"+each(1, 3500, "fconst_0, fstore #, iconst_0, ifeq loop")+"return")
	inferred("types that shift round a loop", each(0, 250, "aconst_null, astore #")+"loop:,"+each(250, 1, "aload #-, astore #")+
		"ldc text, astore 0,"+each(1, 15000, "iconst_0, pop")+"goto loop")
	inferred("calls of one subroutine", each(1, 10000, "jsr s")+"return, s: astore_0, ret 0")
	inferred("callers with different locals", ints(4000)+each(1, 4000, "fconst_0, fstore #, jsr s")+"return, s: astore_0, ret 0")
	inferred("subroutines", each(1, 10000, "jsr s#")+"return,"+each(1, 10000, "s#: astore_0, ret 0"))
	inferred("nested subroutines", "jsr s1, return,"+each(1, 5500, "s#: astore #, jsr s#+, ret #")+"s5501: astore_0, ret 0")
	inferred("subroutines under handlers", "from:,"+each(1, 4000, "jsr s#")+"to: return,"+
		each(1, 4000, "s#: astore_0, ret 0, h#: athrow, catch from to h#"))
	return all
}
