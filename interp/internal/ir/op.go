package ir

// An Op is an operation of the register form.
//
// An int is kept sign-extended to 64 bits, and a float as the int with its bits.
// So ints and longs share the logical and comparing operations, and i2l is free.
// A name that ends in K takes its second operand from K.
type Op uint8

// Operations that the translator emits and the hot loop runs.
const (
	End Op = iota // follows the last instruction, and never runs

	Move     // D = B, primitive
	MoveRef  // D = B, reference
	MovePair // D = B, then A = C, of any kinds
	Const    // D = Wide
	ConstRef // D = P

	AddInt
	SubInt
	MulInt
	DivInt
	RemInt
	ShlInt
	ShrInt
	UshrInt
	NegInt
	AddIntK
	MulIntK
	DivIntK // K is positive
	RemIntK // K is positive
	ShlIntK
	UshrIntK
	PostIncrement // D = B, then B += K

	AddLong
	SubLong
	MulLong
	DivLong
	RemLong
	ShlLong
	ShrLong
	UshrLong
	NegLong
	AddLongK
	MulLongK
	ShlLongK
	UshrLongK

	And
	Or
	Xor
	AndK
	OrK
	XorK
	ShrK

	AddFloat
	SubFloat
	MulFloat
	DivFloat
	AddDouble
	SubDouble
	MulDouble
	DivDouble
	NegDouble
	MulAddDouble // D = A + B*C, rounded twice
	MulSubDouble // D = A - B*C

	ToByte
	ToShort
	ToInt
	LongToFloat
	LongToDouble
	FloatToDouble
	DoubleToFloat
	DoubleToInt
	DoubleToLong

	CompareLong
	CompareFloat  // K is the result when either is NaN
	CompareDouble // likewise

	// Branches go to P. Each conditional one is next to its negation.
	IfEq
	IfNe
	IfLt
	IfGe
	IfEqK
	IfNeK
	IfLtK
	IfGeK
	IfNull
	IfNonNull
	IfSame
	IfNotSame
	IfBelowLength // the index C, of the array B
	IfNotBelowLength
	IfLtDouble
	IfNotLtDouble
	IfLeDouble
	IfNotLeDouble

	// These add int16(A) to a counter before their test.
	StepIfLt          // B, then IfLt
	StepIfLtK         // B, then IfLtK
	StepIfGeK         // B, then IfGeK
	StepIfLe          // C, then IfGe
	StepIfBelowLength // C, then IfBelowLength

	Goto
	TableSwitch
	LookupSwitch
	Ret // a LookupSwitch over the places that subroutines return to

	// Array accesses take the array in B, the index as C+K and a stored value in A.
	ArrayLength
	LoadByte
	LoadUnsignedByte
	LoadChar
	LoadShort
	Load32
	Load64
	LoadCell32 // LoadRef, and the Load32 from its result that follows
	LoadCell64
	LoadRef
	StoreByte
	Store16
	Store32
	Store64
	StoreRef

	Return
	ReturnPrim  // B & K, which narrows a boolean or char (JVMS §6.5 ireturn)
	ReturnConst // Wide
	ReturnRef
	ReturnAny
	Exit // leaves the hot loop when a method called from Go returns

	MonitorEnter
	MonitorExit

	// The operations from here on replace an Unresolved instruction.

	// Field accesses take the object in B, the offset in K and a stored value in C.
	GetByte
	GetChar
	GetShort
	Get32
	Get64
	GetRef
	GetVolatileByte
	GetVolatile32
	GetVolatile64
	GetVolatileRef
	PutBoolean
	PutByte
	Put16
	Put32
	Put64
	PutRef
	PutVolatile32
	PutVolatile64
	PutVolatileRef

	// Static accesses take the address in P and a stored value in C.
	GetStaticByte
	GetStaticChar
	GetStatic32
	GetStatic64
	GetStaticRef
	PutStaticBoolean
	PutStatic16
	PutStatic32
	PutStatic64
	PutStaticRef
	PutVolatileStatic32
	PutVolatileStatic64

	// These take the class in P.
	New
	NewArray // of length B
	CheckCast
	InstanceOf

	// A call's arguments start at A, except that the first two are still in B
	// and C. P is the call site.
	CallStatic
	CallDirect      // with a receiver
	CallMonomorphic // the site has seen one class of receiver
	CallVirtual
	CallIntrinsic
	CallDiverted     // a shortcut whose target has been replaced; see Instr.Shortcut
	CallInFrame      // a Go function, with K arguments and no frame of its own
	CallWithAppendix // an argument from the site is added in the slot K
	CallBasic        // MethodHandle.invokeBasic, with K arguments
	CallLinked       // MethodHandle.linkTo…, with K arguments
	CallNative       // the body of a method written in Go, with K arguments

	// Calls whose target is small enough to be done in place.
	Nop
	CheckNull
	GuardedGet32 // a getter, for the class of receiver that the site has seen
	GuardedGetRef
	GetClass
	Min
	Max
	Sqrt
	RequireNonNull
	CheckIndex
	StringLength
	StringCharAt
	UnsafeGetByte // these take the base in C, the offset at A+2 and values after it
	UnsafeGet32
	UnsafeGet64
	UnsafeGetRef
	UnsafePutByte
	UnsafePut32
	UnsafePut64
	UnsafeSwap32
	UnsafeSwap64

	// The hot loop has no fast path for the operations from here on.

	Unresolved // the bytecode at PC names a symbol (JVMS §5.4.3)
	AccessField
	NewSlowly
	NewMultiArray // with K lengths from A on
	OwnClass      // D = the class of the running method
	RemFloat
	RemDouble
	Throw
	RunCompiled // goes on in the compiled frames that the running frame stands for

	// These report to a watch; see Hooks.
	HookEnter  // P is the machine's
	HookLine   // K is the line
	HookCall   // K is the method's index in the constant pool
	HookCalled // the call has returned
	HookReturn // returns B, its primitive half & K
)

// IsConditional reports whether op is a branch that Negated can reverse.
func (op Op) IsConditional() bool { return op >= IfEq && op <= IfNotLeDouble }

// Negated is the branch that is taken exactly when op is not.
func (op Op) Negated() Op { return IfEq + ((op - IfEq) ^ 1) }
