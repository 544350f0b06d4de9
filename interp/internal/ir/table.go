package ir

// A Kind is what an operand holds: the first letter of a descriptor, or one of these.
type Kind byte

// The kinds. An int stands for the narrower types too.
const (
	Unused Kind = '.'
	Int    Kind = 'I'
	Long   Kind = 'J'
	Float  Kind = 'F'
	Double Kind = 'D'
	Ref    Kind = 'L'
	Bits   Kind = 'X' // the primitive word, whatever it means
	Any    Kind = 'V' // both words
)

// Effects say what an operation does beyond reading B, C and A and writing D.
type Effects uint16

// The effects.
const (
	Branches Effects = 1 << iota // may go to Target
	Switches                     // goes by its Switch
	Leaves                       // never goes on to the next instruction
	Throws
	Calls
	Symbolic // its bytecode names a symbol, whose descriptor gives the operands
	UsesK
	WritesA // and does not read it
	WritesB
	WritesC

	linked = Symbolic | Throws
)

// String is the operation's name.
func (op Op) String() string { return operations[op].name }

// Has reports whether the operation has any of the effects.
func (op Op) Has(e Effects) bool { return operations[op].effects&e != 0 }

// Operands gives the kinds of D, B, C and A.
func (op Op) Operands() (d, b, c, a Kind) {
	kinds := operations[op].operands
	return Kind(kinds[0]), Kind(kinds[1]), Kind(kinds[2]), Kind(kinds[3])
}

// operations is read by the printer, the validator, the flow graph and the compiler.
var operations = [256]struct {
	name     string
	operands string // the kinds of D, B, C and A
	effects  Effects
}{
	End:                 {"End", "....", Leaves},
	Move:                {"Move", "XX..", 0},
	MoveRef:             {"MoveRef", "LL..", 0},
	MovePair:            {"MovePair", "VVVV", WritesA},
	Const:               {"Const", "X...", 0},
	ConstRef:            {"ConstRef", "L...", 0},
	AddInt:              {"AddInt", "III.", 0},
	SubInt:              {"SubInt", "III.", 0},
	MulInt:              {"MulInt", "III.", 0},
	DivInt:              {"DivInt", "III.", Throws},
	RemInt:              {"RemInt", "III.", Throws},
	ShlInt:              {"ShlInt", "III.", 0},
	ShrInt:              {"ShrInt", "III.", 0},
	UshrInt:             {"UshrInt", "III.", 0},
	NegInt:              {"NegInt", "II..", 0},
	AddIntK:             {"AddIntK", "II..", UsesK},
	MulIntK:             {"MulIntK", "II..", UsesK},
	DivIntK:             {"DivIntK", "II..", UsesK},
	RemIntK:             {"RemIntK", "II..", UsesK},
	ShlIntK:             {"ShlIntK", "II..", UsesK},
	UshrIntK:            {"UshrIntK", "II..", UsesK},
	PostIncrement:       {"PostIncrement", "II..", UsesK | WritesB},
	AddLong:             {"AddLong", "JJJ.", 0},
	SubLong:             {"SubLong", "JJJ.", 0},
	MulLong:             {"MulLong", "JJJ.", 0},
	DivLong:             {"DivLong", "JJJ.", Throws},
	RemLong:             {"RemLong", "JJJ.", Throws},
	ShlLong:             {"ShlLong", "JJI.", 0},
	ShrLong:             {"ShrLong", "JJI.", 0},
	UshrLong:            {"UshrLong", "JJI.", 0},
	NegLong:             {"NegLong", "JJ..", 0},
	AddLongK:            {"AddLongK", "JJ..", UsesK},
	MulLongK:            {"MulLongK", "JJ..", UsesK},
	ShlLongK:            {"ShlLongK", "JJ..", UsesK},
	UshrLongK:           {"UshrLongK", "JJ..", UsesK},
	And:                 {"And", "XXX.", 0},
	Or:                  {"Or", "XXX.", 0},
	Xor:                 {"Xor", "XXX.", 0},
	AndK:                {"AndK", "XX..", UsesK},
	OrK:                 {"OrK", "XX..", UsesK},
	XorK:                {"XorK", "XX..", UsesK},
	ShrK:                {"ShrK", "XX..", UsesK},
	AddFloat:            {"AddFloat", "FFF.", 0},
	SubFloat:            {"SubFloat", "FFF.", 0},
	MulFloat:            {"MulFloat", "FFF.", 0},
	DivFloat:            {"DivFloat", "FFF.", 0},
	AddDouble:           {"AddDouble", "DDD.", 0},
	SubDouble:           {"SubDouble", "DDD.", 0},
	MulDouble:           {"MulDouble", "DDD.", 0},
	DivDouble:           {"DivDouble", "DDD.", 0},
	NegDouble:           {"NegDouble", "DD..", 0},
	MulAddDouble:        {"MulAddDouble", "DDDD", 0},
	MulSubDouble:        {"MulSubDouble", "DDDD", 0},
	ToByte:              {"ToByte", "II..", 0},
	ToShort:             {"ToShort", "II..", 0},
	ToInt:               {"ToInt", "IJ..", 0},
	LongToFloat:         {"LongToFloat", "FX..", 0},
	LongToDouble:        {"LongToDouble", "DX..", 0},
	FloatToDouble:       {"FloatToDouble", "DF..", 0},
	DoubleToFloat:       {"DoubleToFloat", "FD..", 0},
	DoubleToInt:         {"DoubleToInt", "ID..", 0},
	DoubleToLong:        {"DoubleToLong", "JD..", 0},
	CompareLong:         {"CompareLong", "IJJ.", 0},
	CompareFloat:        {"CompareFloat", "IFF.", UsesK},
	CompareDouble:       {"CompareDouble", "IDD.", UsesK},
	IfEq:                {"IfEq", ".XX.", Branches},
	IfNe:                {"IfNe", ".XX.", Branches},
	IfLt:                {"IfLt", ".XX.", Branches},
	IfGe:                {"IfGe", ".XX.", Branches},
	IfEqK:               {"IfEqK", ".X..", Branches | UsesK},
	IfNeK:               {"IfNeK", ".X..", Branches | UsesK},
	IfLtK:               {"IfLtK", ".X..", Branches | UsesK},
	IfGeK:               {"IfGeK", ".X..", Branches | UsesK},
	IfNull:              {"IfNull", ".L..", Branches},
	IfNonNull:           {"IfNonNull", ".L..", Branches},
	IfSame:              {"IfSame", ".LL.", Branches},
	IfNotSame:           {"IfNotSame", ".LL.", Branches},
	IfBelowLength:       {"IfBelowLength", ".LI.", Branches | Throws},
	IfNotBelowLength:    {"IfNotBelowLength", ".LI.", Branches | Throws},
	IfLtDouble:          {"IfLtDouble", ".DD.", Branches},
	IfNotLtDouble:       {"IfNotLtDouble", ".DD.", Branches},
	IfLeDouble:          {"IfLeDouble", ".DD.", Branches},
	IfNotLeDouble:       {"IfNotLeDouble", ".DD.", Branches},
	StepIfLt:            {"StepIfLt", ".IX.", Branches | WritesB},
	StepIfLtK:           {"StepIfLtK", ".I..", Branches | WritesB | UsesK},
	StepIfGeK:           {"StepIfGeK", ".I..", Branches | WritesB | UsesK},
	StepIfLe:            {"StepIfLe", ".XI.", Branches | WritesC},
	StepIfBelowLength:   {"StepIfBelowLength", ".LI.", Branches | WritesC | Throws},
	Goto:                {"Goto", "....", Branches | Leaves},
	TableSwitch:         {"TableSwitch", ".I..", Switches | Leaves | UsesK},
	LookupSwitch:        {"LookupSwitch", ".I..", Switches | Leaves},
	Ret:                 {"Ret", ".I..", Switches | Leaves},
	ArrayLength:         {"ArrayLength", "IL..", Throws},
	LoadByte:            {"LoadByte", "ILI.", Throws | UsesK},
	LoadUnsignedByte:    {"LoadUnsignedByte", "ILI.", Throws | UsesK},
	LoadChar:            {"LoadChar", "ILI.", Throws | UsesK},
	LoadShort:           {"LoadShort", "ILI.", Throws | UsesK},
	Load32:              {"Load32", "XLI.", Throws | UsesK},
	Load64:              {"Load64", "XLI.", Throws | UsesK},
	LoadCell32:          {"LoadCell32", "LLI.", Throws | UsesK},
	LoadCell64:          {"LoadCell64", "LLI.", Throws | UsesK},
	LoadRef:             {"LoadRef", "LLI.", Throws | UsesK},
	StoreByte:           {"StoreByte", ".LII", Throws | UsesK},
	Store16:             {"Store16", ".LII", Throws | UsesK},
	Store32:             {"Store32", ".LIX", Throws | UsesK},
	Store64:             {"Store64", ".LIX", Throws | UsesK},
	StoreRef:            {"StoreRef", ".LIL", Throws | UsesK},
	Return:              {"Return", "....", Leaves},
	ReturnPrim:          {"ReturnPrim", ".X..", Leaves | UsesK},
	ReturnConst:         {"ReturnConst", "....", Leaves},
	ReturnRef:           {"ReturnRef", ".L..", Leaves},
	ReturnAny:           {"ReturnAny", ".V..", Leaves},
	Exit:                {"Exit", "....", Leaves},
	MonitorEnter:        {"MonitorEnter", ".L..", Throws},
	MonitorExit:         {"MonitorExit", ".L..", Throws},
	GetByte:             {"GetByte", "XL..", linked | UsesK},
	GetChar:             {"GetChar", "XL..", linked | UsesK},
	GetShort:            {"GetShort", "XL..", linked | UsesK},
	Get32:               {"Get32", "XL..", linked | UsesK},
	Get64:               {"Get64", "XL..", linked | UsesK},
	GetRef:              {"GetRef", "LL..", linked | UsesK},
	GetVolatileByte:     {"GetVolatileByte", "XL..", linked | UsesK},
	GetVolatile32:       {"GetVolatile32", "XL..", linked | UsesK},
	GetVolatile64:       {"GetVolatile64", "XL..", linked | UsesK},
	GetVolatileRef:      {"GetVolatileRef", "LL..", linked | UsesK},
	PutBoolean:          {"PutBoolean", ".LX.", linked | UsesK},
	PutByte:             {"PutByte", ".LX.", linked | UsesK},
	Put16:               {"Put16", ".LX.", linked | UsesK},
	Put32:               {"Put32", ".LX.", linked | UsesK},
	Put64:               {"Put64", ".LX.", linked | UsesK},
	PutRef:              {"PutRef", ".LL.", linked | UsesK},
	PutVolatile32:       {"PutVolatile32", ".LX.", linked | UsesK},
	PutVolatile64:       {"PutVolatile64", ".LX.", linked | UsesK},
	PutVolatileRef:      {"PutVolatileRef", ".LL.", linked | UsesK},
	GetStaticByte:       {"GetStaticByte", "X...", linked},
	GetStaticChar:       {"GetStaticChar", "X...", linked},
	GetStatic32:         {"GetStatic32", "X...", linked},
	GetStatic64:         {"GetStatic64", "X...", linked},
	GetStaticRef:        {"GetStaticRef", "L...", linked},
	PutStaticBoolean:    {"PutStaticBoolean", "..X.", linked},
	PutStatic16:         {"PutStatic16", "..X.", linked},
	PutStatic32:         {"PutStatic32", "..X.", linked},
	PutStatic64:         {"PutStatic64", "..X.", linked},
	PutStaticRef:        {"PutStaticRef", "..L.", linked},
	PutVolatileStatic32: {"PutVolatileStatic32", "..X.", linked},
	PutVolatileStatic64: {"PutVolatileStatic64", "..X.", linked},
	New:                 {"New", "L...", linked},
	NewArray:            {"NewArray", "LI..", linked},
	CheckCast:           {"CheckCast", "LL..", linked},
	InstanceOf:          {"InstanceOf", "IL..", linked},
	CallStatic:          {"CallStatic", "VVVV", linked | Calls},
	CallDirect:          {"CallDirect", "VVVV", linked | Calls},
	CallMonomorphic:     {"CallMonomorphic", "VVVV", linked | Calls},
	CallVirtual:         {"CallVirtual", "VVVV", linked | Calls},
	CallIntrinsic:       {"CallIntrinsic", "VVVV", linked | Calls},
	CallDiverted:        {"CallDiverted", "VVVV", linked | Calls},
	CallInFrame:         {"CallInFrame", "VVVV", linked | Calls},
	CallWithAppendix:    {"CallWithAppendix", "VVVV", linked | Calls},
	CallBasic:           {"CallBasic", "VVVV", linked | Calls},
	CallLinked:          {"CallLinked", "VVVV", linked | Calls},
	CallNative:          {"CallNative", "V...", Throws | UsesK},
	Nop:                 {"Nop", "....", linked},
	CheckNull:           {"CheckNull", ".L..", linked},
	GuardedGet32:        {"GuardedGet32", "XL..", linked | UsesK},
	GuardedGetRef:       {"GuardedGetRef", "LL..", linked | UsesK},
	GetClass:            {"GetClass", "LL..", linked},
	Min:                 {"Min", "XXX.", linked},
	Max:                 {"Max", "XXX.", linked},
	Sqrt:                {"Sqrt", "DD..", linked},
	RequireNonNull:      {"RequireNonNull", "LL..", linked},
	CheckIndex:          {"CheckIndex", "XXX.", linked},
	StringLength:        {"StringLength", "IL..", linked},
	StringCharAt:        {"StringCharAt", "ILI.", linked},
	UnsafeGetByte:       {"UnsafeGetByte", "VVVV", linked | Calls},
	UnsafeGet32:         {"UnsafeGet32", "VVVV", linked | Calls},
	UnsafeGet64:         {"UnsafeGet64", "VVVV", linked | Calls},
	UnsafeGetRef:        {"UnsafeGetRef", "VVVV", linked | Calls},
	UnsafePutByte:       {"UnsafePutByte", "VVVV", linked | Calls},
	UnsafePut32:         {"UnsafePut32", "VVVV", linked | Calls},
	UnsafePut64:         {"UnsafePut64", "VVVV", linked | Calls},
	UnsafeSwap32:        {"UnsafeSwap32", "VVVV", linked | Calls},
	UnsafeSwap64:        {"UnsafeSwap64", "VVVV", linked | Calls},
	Unresolved:          {"Unresolved", "VVVV", linked},
	AccessField:         {"AccessField", "VVVV", linked},
	NewSlowly:           {"NewSlowly", "L...", linked},
	NewMultiArray:       {"NewMultiArray", "L..V", linked | UsesK},
	OwnClass:            {"OwnClass", "L...", 0},
	RemFloat:            {"RemFloat", "FFF.", 0},
	RemDouble:           {"RemDouble", "DDD.", 0},
	Throw:               {"Throw", ".L..", Throws | Leaves},
	RunCompiled:         {"RunCompiled", "....", Throws},
	HookEnter:           {"HookEnter", "....", Throws},
	HookLine:            {"HookLine", "....", Throws | UsesK},
	HookCall:            {"HookCall", "....", Throws | UsesK},
	HookCalled:          {"HookCalled", "....", Throws},
	HookReturn:          {"HookReturn", ".V..", Throws | Leaves | UsesK},
}
