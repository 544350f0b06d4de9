package ssa

// An Op is an operation. Most take their width from the value's Type.
type Op uint8

// The operations. The comments name the arguments, and the fields of the Value that matter.
const (
	Const   Op = iota // Int, or Ptr if it is a Ref. It is in no block.
	Virtual           // an allocation that has been removed; see Snapshot. It is in no block.
	Param             // number Int
	Phi
	Caught // the exception, first in a Try's second successor

	Add
	Sub
	Mul
	Div // by a number other than zero
	Rem // of integers, likewise
	And
	Or
	Xor
	Shl // these four take the count modulo the width
	Shr
	Ushr
	Rotl
	Min // of integers
	Max
	MulHigh
	MulHighUnsigned
	Neg
	Abs // of floating-point numbers
	Sqrt
	Round // to an integral double, in the rounding mode Int
	FMA   // a*b + c, rounded once
	BitCount
	LeadingZeros
	TrailingZeros
	ReverseBytes
	Convert    // numerically, as Java does (JVMS §2.11.4)
	Bitcast    // between Int and Float, or Long and Double
	Narrow     // an Int, to what a Mem holds
	ZeroExtend // an Int to a Long
	Address    // of a Ref, as a Long
	Compare    // gives -1, 0 or 1, and Int if either is NaN
	Test       // 1 if Cond holds, else 0
	Select     // Cond on the first two, then the value if it holds and the value if not

	// These access a Mem at base + index<<Scale + Int. The index is left out if the arguments are one short.
	Load     // base, index
	Store    // base, index, value
	Exchange // base, index, value; gives what was there
	FetchAdd // likewise
	Replace  // base, index, expected, value; gives what was there
	Fence    // keeps accesses on their sides; Int is the kind of fence
	Copy     // target, target offset, source, source offset, bytes; the ranges may overlap
	Mismatch // a, offset, b, offset, bytes; gives how many bytes are alike before the first that is not

	New      // of Class
	NewArray // length
	Box      // number, cache; like valueOf, with the number's offset in Int
	Lock
	Unlock
	Marking // 1 if the collector is marking
	Epoch   // the context's; see goruntime.Context
	Thread  // the java.lang.Thread

	Call        // method, arguments...
	CallVirtual // resolved method, arguments...
	CallGo      // helper, arguments...

	Guard      // exits for Reason unless Cond holds
	Poll       // answers Go's scheduler and the VM
	Checkpoint // only keeps a State, for guards that move to its place
	KeepAlive  // an object stays reachable up to here

	// One of these ends each block.
	Goto
	If     // to the first successor if Cond holds
	Switch // to the successor that Cases says
	Try    // follows a call, whose exception goes to the second successor
	Return
	Exit // to the interpreter, for Reason
	Unreachable
)

// Effects say what limits moving or removing an operation.
type Effects uint8

// The effects.
const (
	Pure     Effects = 1 << iota // its arguments alone decide it, wherever it stands
	Commutes                     // in its first two arguments
	Optional                     // it may go if its result is unused
	Calls                        // it overwrites all registers
	Clobbers                     // memory may be different after it
	Conditional
	Ends // a block

	pure = Pure | Optional
)

// variadic stands for a number of arguments that depends on the value.
const variadic = -1

// operations is read by the printer, the checker, the passes and the register allocator.
var operations = [...]struct {
	name    string
	args    int
	effects Effects
}{
	Const: {"Const", 0, Optional}, Virtual: {"Virtual", 0, Optional}, Param: {"Param", 0, 0},
	Phi: {"Phi", variadic, Optional}, Caught: {"Caught", 0, 0},

	Add: {"Add", 2, pure | Commutes}, Sub: {"Sub", 2, pure}, Mul: {"Mul", 2, pure | Commutes},
	Div: {"Div", 2, Optional}, Rem: {"Rem", 2, Optional},
	And: {"And", 2, pure | Commutes}, Or: {"Or", 2, pure | Commutes}, Xor: {"Xor", 2, pure | Commutes},
	Shl: {"Shl", 2, pure}, Shr: {"Shr", 2, pure}, Ushr: {"Ushr", 2, pure}, Rotl: {"Rotl", 2, pure},
	Min: {"Min", 2, pure | Commutes}, Max: {"Max", 2, pure | Commutes},
	MulHigh: {"MulHigh", 2, pure}, MulHighUnsigned: {"MulHighUnsigned", 2, pure},
	Neg: {"Neg", 1, pure}, Abs: {"Abs", 1, pure}, Sqrt: {"Sqrt", 1, pure}, Round: {"Round", 1, pure}, FMA: {"FMA", 3, pure},
	BitCount: {"BitCount", 1, pure}, LeadingZeros: {"LeadingZeros", 1, pure}, TrailingZeros: {"TrailingZeros", 1, pure},
	ReverseBytes: {"ReverseBytes", 1, pure}, Convert: {"Convert", 1, pure}, Bitcast: {"Bitcast", 1, pure},
	Narrow: {"Narrow", 1, pure}, ZeroExtend: {"ZeroExtend", 1, pure}, Address: {"Address", 1, pure},
	Compare: {"Compare", 2, pure}, Test: {"Test", 2, Optional | Conditional}, Select: {"Select", 4, pure | Conditional},

	Load: {"Load", variadic, Optional}, Store: {"Store", variadic, 0},
	Exchange: {"Exchange", variadic, Clobbers}, FetchAdd: {"FetchAdd", variadic, Clobbers}, Replace: {"Replace", variadic, Clobbers},
	Fence: {"Fence", 0, 0}, Copy: {"Copy", 5, 0}, Mismatch: {"Mismatch", 5, Optional},

	New: {"New", 0, Optional}, NewArray: {"NewArray", 1, 0}, Box: {"Box", 2, Optional},
	Lock: {"Lock", 1, Clobbers}, Unlock: {"Unlock", 1, 0}, Marking: {"Marking", 0, Optional}, Epoch: {"Epoch", 0, Optional}, Thread: {"Thread", 0, pure},

	Call: {"Call", variadic, Calls | Clobbers}, CallVirtual: {"CallVirtual", variadic, Calls | Clobbers}, CallGo: {"CallGo", variadic, Calls | Clobbers},

	Guard: {"Guard", 2, Conditional}, Poll: {"Poll", 0, 0}, Checkpoint: {"Checkpoint", 0, 0}, KeepAlive: {"KeepAlive", 1, 0},

	Goto: {"Goto", 0, Ends}, If: {"If", 2, Ends | Conditional}, Switch: {"Switch", 1, Ends}, Try: {"Try", 0, Ends},
	Return: {"Return", variadic, Ends}, Exit: {"Exit", 0, Ends}, Unreachable: {"Unreachable", 0, Ends},
}

func (op Op) String() string { return operations[op].name }

// Has reports whether the operation has any of the effects.
func (op Op) Has(e Effects) bool { return operations[op].effects&e != 0 }

// A Type is the sort of a value. An Int has zeros in the upper half of its register.
type Type uint8

// The types. A Ref may also point to a class, a method or a helper.
const (
	Void Type = iota
	Int
	Long
	Float
	Double
	Ref
)

func (t Type) String() string { return [...]string{"void", "int", "long", "float", "double", "ref"}[t] }

// IsFloat reports whether the type is Float or Double.
func (t Type) IsFloat() bool { return t == Float || t == Double }

// IsWide reports whether the type has 64 bits.
func (t Type) IsWide() bool { return t == Long || t == Double || t == Ref }

// TypeOf is the type of the values of a heap.Kind or an ir.Kind.
func TypeOf[K ~byte](kind K) Type {
	switch kind {
	case 'J':
		return Long
	case 'F':
		return Float
	case 'D':
		return Double
	case 'L':
		return Ref
	case 'V', '.':
		return Void
	}
	return Int
}

// A Cond is a test of two values. Each is next to its negation.
type Cond uint8

// The conditions. On floating-point numbers, the second of each pair holds for NaN.
const (
	Eq Cond = iota
	Ne
	Lt
	Ge
	Le
	Gt
	Below // unsigned
	NotBelow
	HasClass // an object, which is not null, and exactly its class
	LacksClass
	InstanceOf // an object and a class; null is none
	NotInstanceOf
	Castable // likewise, but null is
	NotCastable
	Storable // an object, and an array that is not null (JVMS §6.5 aastore)
	NotStorable
)

// Negated holds exactly when c does not.
func (c Cond) Negated() Cond { return c ^ 1 }

func (c Cond) String() string {
	return [...]string{
		"==", "!=", "<", ">=", "<=", ">", "below", "not-below", "has-class", "lacks-class",
		"instance-of", "not-instance-of", "castable", "not-castable", "storable", "not-storable",
	}[c]
}

// The rounding modes.
const (
	ToNearest = iota
	Down
	Up
)

// The kinds of fence, by what the processor must keep in order.
const (
	AcquireFence = iota // loads before it, and all after
	ReleaseFence        // all before it, and stores after
	FullFence
	PublishFence // stores before it and after. It alone lets the compiler keep what it has loaded.
)
