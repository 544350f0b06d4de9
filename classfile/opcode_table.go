package classfile

// The opcodes of JVMS chapter 7, in numeric order.
const (
	OpNop Opcode = iota
	OpAconstNull
	OpIconstM1
	OpIconst0
	OpIconst1
	OpIconst2
	OpIconst3
	OpIconst4
	OpIconst5
	OpLconst0
	OpLconst1
	OpFconst0
	OpFconst1
	OpFconst2
	OpDconst0
	OpDconst1
	OpBipush
	OpSipush
	OpLdc
	OpLdcW
	OpLdc2W
	OpIload
	OpLload
	OpFload
	OpDload
	OpAload
	OpIload0
	OpIload1
	OpIload2
	OpIload3
	OpLload0
	OpLload1
	OpLload2
	OpLload3
	OpFload0
	OpFload1
	OpFload2
	OpFload3
	OpDload0
	OpDload1
	OpDload2
	OpDload3
	OpAload0
	OpAload1
	OpAload2
	OpAload3
	OpIaload
	OpLaload
	OpFaload
	OpDaload
	OpAaload
	OpBaload
	OpCaload
	OpSaload
	OpIstore
	OpLstore
	OpFstore
	OpDstore
	OpAstore
	OpIstore0
	OpIstore1
	OpIstore2
	OpIstore3
	OpLstore0
	OpLstore1
	OpLstore2
	OpLstore3
	OpFstore0
	OpFstore1
	OpFstore2
	OpFstore3
	OpDstore0
	OpDstore1
	OpDstore2
	OpDstore3
	OpAstore0
	OpAstore1
	OpAstore2
	OpAstore3
	OpIastore
	OpLastore
	OpFastore
	OpDastore
	OpAastore
	OpBastore
	OpCastore
	OpSastore
	OpPop
	OpPop2
	OpDup
	OpDupX1
	OpDupX2
	OpDup2
	OpDup2X1
	OpDup2X2
	OpSwap
	OpIadd
	OpLadd
	OpFadd
	OpDadd
	OpIsub
	OpLsub
	OpFsub
	OpDsub
	OpImul
	OpLmul
	OpFmul
	OpDmul
	OpIdiv
	OpLdiv
	OpFdiv
	OpDdiv
	OpIrem
	OpLrem
	OpFrem
	OpDrem
	OpIneg
	OpLneg
	OpFneg
	OpDneg
	OpIshl
	OpLshl
	OpIshr
	OpLshr
	OpIushr
	OpLushr
	OpIand
	OpLand
	OpIor
	OpLor
	OpIxor
	OpLxor
	OpIinc
	OpI2l
	OpI2f
	OpI2d
	OpL2i
	OpL2f
	OpL2d
	OpF2i
	OpF2l
	OpF2d
	OpD2i
	OpD2l
	OpD2f
	OpI2b
	OpI2c
	OpI2s
	OpLcmp
	OpFcmpl
	OpFcmpg
	OpDcmpl
	OpDcmpg
	OpIfeq
	OpIfne
	OpIflt
	OpIfge
	OpIfgt
	OpIfle
	OpIfIcmpeq
	OpIfIcmpne
	OpIfIcmplt
	OpIfIcmpge
	OpIfIcmpgt
	OpIfIcmple
	OpIfAcmpeq
	OpIfAcmpne
	OpGoto
	OpJsr
	OpRet
	OpTableswitch
	OpLookupswitch
	OpIreturn
	OpLreturn
	OpFreturn
	OpDreturn
	OpAreturn
	OpReturn
	OpGetstatic
	OpPutstatic
	OpGetfield
	OpPutfield
	OpInvokevirtual
	OpInvokespecial
	OpInvokestatic
	OpInvokeinterface
	OpInvokedynamic
	OpNew
	OpNewarray
	OpAnewarray
	OpArraylength
	OpAthrow
	OpCheckcast
	OpInstanceof
	OpMonitorenter
	OpMonitorexit
	OpWide
	OpMultianewarray
	OpIfnull
	OpIfnonnull
	OpGotoW
	OpJsrW
)

// opcodeTable is the one description of the instruction set (JVMS §6.5).
var opcodeTable = [256]opcodeInfo{
	OpNop:             {"nop", "", "", FormatNone, 0, 0},
	OpAconstNull:      {"aconst_null", "", "A", FormatNone, 0, 0},
	OpIconstM1:        {"iconst_m1", "", "I", FormatNone, -1, 0},
	OpIconst0:         {"iconst_0", "", "I", FormatNone, 0, 0},
	OpIconst1:         {"iconst_1", "", "I", FormatNone, 1, 0},
	OpIconst2:         {"iconst_2", "", "I", FormatNone, 2, 0},
	OpIconst3:         {"iconst_3", "", "I", FormatNone, 3, 0},
	OpIconst4:         {"iconst_4", "", "I", FormatNone, 4, 0},
	OpIconst5:         {"iconst_5", "", "I", FormatNone, 5, 0},
	OpLconst0:         {"lconst_0", "", "J", FormatNone, 0, 0},
	OpLconst1:         {"lconst_1", "", "J", FormatNone, 1, 0},
	OpFconst0:         {"fconst_0", "", "F", FormatNone, 0, 0},
	OpFconst1:         {"fconst_1", "", "F", FormatNone, 1, 0},
	OpFconst2:         {"fconst_2", "", "F", FormatNone, 2, 0},
	OpDconst0:         {"dconst_0", "", "D", FormatNone, 0, 0},
	OpDconst1:         {"dconst_1", "", "D", FormatNone, 1, 0},
	OpBipush:          {"bipush", "", "I", FormatByte, 0, 0},
	OpSipush:          {"sipush", "", "I", FormatShort, 0, 0},
	OpLdc:             {"ldc", "", "", FormatConstant1, 0, variableEffect},
	OpLdcW:            {"ldc_w", "", "", FormatConstant, 0, variableEffect},
	OpLdc2W:           {"ldc2_w", "", "", FormatConstant, 0, variableEffect},
	OpIload:           {"iload", "", "I", FormatLocal, 0, 0},
	OpLload:           {"lload", "", "J", FormatLocal, 0, 0},
	OpFload:           {"fload", "", "F", FormatLocal, 0, 0},
	OpDload:           {"dload", "", "D", FormatLocal, 0, 0},
	OpAload:           {"aload", "", "A", FormatLocal, 0, 0},
	OpIload0:          {"iload_0", "", "I", FormatImplicitLocal, 0, 0},
	OpIload1:          {"iload_1", "", "I", FormatImplicitLocal, 1, 0},
	OpIload2:          {"iload_2", "", "I", FormatImplicitLocal, 2, 0},
	OpIload3:          {"iload_3", "", "I", FormatImplicitLocal, 3, 0},
	OpLload0:          {"lload_0", "", "J", FormatImplicitLocal, 0, 0},
	OpLload1:          {"lload_1", "", "J", FormatImplicitLocal, 1, 0},
	OpLload2:          {"lload_2", "", "J", FormatImplicitLocal, 2, 0},
	OpLload3:          {"lload_3", "", "J", FormatImplicitLocal, 3, 0},
	OpFload0:          {"fload_0", "", "F", FormatImplicitLocal, 0, 0},
	OpFload1:          {"fload_1", "", "F", FormatImplicitLocal, 1, 0},
	OpFload2:          {"fload_2", "", "F", FormatImplicitLocal, 2, 0},
	OpFload3:          {"fload_3", "", "F", FormatImplicitLocal, 3, 0},
	OpDload0:          {"dload_0", "", "D", FormatImplicitLocal, 0, 0},
	OpDload1:          {"dload_1", "", "D", FormatImplicitLocal, 1, 0},
	OpDload2:          {"dload_2", "", "D", FormatImplicitLocal, 2, 0},
	OpDload3:          {"dload_3", "", "D", FormatImplicitLocal, 3, 0},
	OpAload0:          {"aload_0", "", "A", FormatImplicitLocal, 0, 0},
	OpAload1:          {"aload_1", "", "A", FormatImplicitLocal, 1, 0},
	OpAload2:          {"aload_2", "", "A", FormatImplicitLocal, 2, 0},
	OpAload3:          {"aload_3", "", "A", FormatImplicitLocal, 3, 0},
	OpIaload:          {"iaload", "AI", "I", FormatNone, 0, 0},
	OpLaload:          {"laload", "AI", "J", FormatNone, 0, 0},
	OpFaload:          {"faload", "AI", "F", FormatNone, 0, 0},
	OpDaload:          {"daload", "AI", "D", FormatNone, 0, 0},
	OpAaload:          {"aaload", "AI", "A", FormatNone, 0, 0},
	OpBaload:          {"baload", "AI", "I", FormatNone, 0, 0},
	OpCaload:          {"caload", "AI", "I", FormatNone, 0, 0},
	OpSaload:          {"saload", "AI", "I", FormatNone, 0, 0},
	OpIstore:          {"istore", "I", "", FormatLocal, 0, 0},
	OpLstore:          {"lstore", "J", "", FormatLocal, 0, 0},
	OpFstore:          {"fstore", "F", "", FormatLocal, 0, 0},
	OpDstore:          {"dstore", "D", "", FormatLocal, 0, 0},
	OpAstore:          {"astore", "A", "", FormatLocal, 0, 0},
	OpIstore0:         {"istore_0", "I", "", FormatImplicitLocal, 0, 0},
	OpIstore1:         {"istore_1", "I", "", FormatImplicitLocal, 1, 0},
	OpIstore2:         {"istore_2", "I", "", FormatImplicitLocal, 2, 0},
	OpIstore3:         {"istore_3", "I", "", FormatImplicitLocal, 3, 0},
	OpLstore0:         {"lstore_0", "J", "", FormatImplicitLocal, 0, 0},
	OpLstore1:         {"lstore_1", "J", "", FormatImplicitLocal, 1, 0},
	OpLstore2:         {"lstore_2", "J", "", FormatImplicitLocal, 2, 0},
	OpLstore3:         {"lstore_3", "J", "", FormatImplicitLocal, 3, 0},
	OpFstore0:         {"fstore_0", "F", "", FormatImplicitLocal, 0, 0},
	OpFstore1:         {"fstore_1", "F", "", FormatImplicitLocal, 1, 0},
	OpFstore2:         {"fstore_2", "F", "", FormatImplicitLocal, 2, 0},
	OpFstore3:         {"fstore_3", "F", "", FormatImplicitLocal, 3, 0},
	OpDstore0:         {"dstore_0", "D", "", FormatImplicitLocal, 0, 0},
	OpDstore1:         {"dstore_1", "D", "", FormatImplicitLocal, 1, 0},
	OpDstore2:         {"dstore_2", "D", "", FormatImplicitLocal, 2, 0},
	OpDstore3:         {"dstore_3", "D", "", FormatImplicitLocal, 3, 0},
	OpAstore0:         {"astore_0", "A", "", FormatImplicitLocal, 0, 0},
	OpAstore1:         {"astore_1", "A", "", FormatImplicitLocal, 1, 0},
	OpAstore2:         {"astore_2", "A", "", FormatImplicitLocal, 2, 0},
	OpAstore3:         {"astore_3", "A", "", FormatImplicitLocal, 3, 0},
	OpIastore:         {"iastore", "AII", "", FormatNone, 0, 0},
	OpLastore:         {"lastore", "AIJ", "", FormatNone, 0, 0},
	OpFastore:         {"fastore", "AIF", "", FormatNone, 0, 0},
	OpDastore:         {"dastore", "AID", "", FormatNone, 0, 0},
	OpAastore:         {"aastore", "AIA", "", FormatNone, 0, 0},
	OpBastore:         {"bastore", "AII", "", FormatNone, 0, 0},
	OpCastore:         {"castore", "AII", "", FormatNone, 0, 0},
	OpSastore:         {"sastore", "AII", "", FormatNone, 0, 0},
	OpPop:             {"pop", "1", "", FormatNone, 0, 0},
	OpPop2:            {"pop2", "21", "", FormatNone, 0, 0},
	OpDup:             {"dup", "1", "11", FormatNone, 0, 0},
	OpDupX1:           {"dup_x1", "21", "121", FormatNone, 0, 0},
	OpDupX2:           {"dup_x2", "321", "1321", FormatNone, 0, 0},
	OpDup2:            {"dup2", "21", "2121", FormatNone, 0, 0},
	OpDup2X1:          {"dup2_x1", "321", "21321", FormatNone, 0, 0},
	OpDup2X2:          {"dup2_x2", "4321", "214321", FormatNone, 0, 0},
	OpSwap:            {"swap", "21", "12", FormatNone, 0, 0},
	OpIadd:            {"iadd", "II", "I", FormatNone, 0, 0},
	OpLadd:            {"ladd", "JJ", "J", FormatNone, 0, 0},
	OpFadd:            {"fadd", "FF", "F", FormatNone, 0, 0},
	OpDadd:            {"dadd", "DD", "D", FormatNone, 0, 0},
	OpIsub:            {"isub", "II", "I", FormatNone, 0, 0},
	OpLsub:            {"lsub", "JJ", "J", FormatNone, 0, 0},
	OpFsub:            {"fsub", "FF", "F", FormatNone, 0, 0},
	OpDsub:            {"dsub", "DD", "D", FormatNone, 0, 0},
	OpImul:            {"imul", "II", "I", FormatNone, 0, 0},
	OpLmul:            {"lmul", "JJ", "J", FormatNone, 0, 0},
	OpFmul:            {"fmul", "FF", "F", FormatNone, 0, 0},
	OpDmul:            {"dmul", "DD", "D", FormatNone, 0, 0},
	OpIdiv:            {"idiv", "II", "I", FormatNone, 0, 0},
	OpLdiv:            {"ldiv", "JJ", "J", FormatNone, 0, 0},
	OpFdiv:            {"fdiv", "FF", "F", FormatNone, 0, 0},
	OpDdiv:            {"ddiv", "DD", "D", FormatNone, 0, 0},
	OpIrem:            {"irem", "II", "I", FormatNone, 0, 0},
	OpLrem:            {"lrem", "JJ", "J", FormatNone, 0, 0},
	OpFrem:            {"frem", "FF", "F", FormatNone, 0, 0},
	OpDrem:            {"drem", "DD", "D", FormatNone, 0, 0},
	OpIneg:            {"ineg", "I", "I", FormatNone, 0, 0},
	OpLneg:            {"lneg", "J", "J", FormatNone, 0, 0},
	OpFneg:            {"fneg", "F", "F", FormatNone, 0, 0},
	OpDneg:            {"dneg", "D", "D", FormatNone, 0, 0},
	OpIshl:            {"ishl", "II", "I", FormatNone, 0, 0},
	OpLshl:            {"lshl", "JI", "J", FormatNone, 0, 0},
	OpIshr:            {"ishr", "II", "I", FormatNone, 0, 0},
	OpLshr:            {"lshr", "JI", "J", FormatNone, 0, 0},
	OpIushr:           {"iushr", "II", "I", FormatNone, 0, 0},
	OpLushr:           {"lushr", "JI", "J", FormatNone, 0, 0},
	OpIand:            {"iand", "II", "I", FormatNone, 0, 0},
	OpLand:            {"land", "JJ", "J", FormatNone, 0, 0},
	OpIor:             {"ior", "II", "I", FormatNone, 0, 0},
	OpLor:             {"lor", "JJ", "J", FormatNone, 0, 0},
	OpIxor:            {"ixor", "II", "I", FormatNone, 0, 0},
	OpLxor:            {"lxor", "JJ", "J", FormatNone, 0, 0},
	OpIinc:            {"iinc", "", "", FormatIinc, 0, 0},
	OpI2l:             {"i2l", "I", "J", FormatNone, 0, 0},
	OpI2f:             {"i2f", "I", "F", FormatNone, 0, 0},
	OpI2d:             {"i2d", "I", "D", FormatNone, 0, 0},
	OpL2i:             {"l2i", "J", "I", FormatNone, 0, 0},
	OpL2f:             {"l2f", "J", "F", FormatNone, 0, 0},
	OpL2d:             {"l2d", "J", "D", FormatNone, 0, 0},
	OpF2i:             {"f2i", "F", "I", FormatNone, 0, 0},
	OpF2l:             {"f2l", "F", "J", FormatNone, 0, 0},
	OpF2d:             {"f2d", "F", "D", FormatNone, 0, 0},
	OpD2i:             {"d2i", "D", "I", FormatNone, 0, 0},
	OpD2l:             {"d2l", "D", "J", FormatNone, 0, 0},
	OpD2f:             {"d2f", "D", "F", FormatNone, 0, 0},
	OpI2b:             {"i2b", "I", "I", FormatNone, 0, 0},
	OpI2c:             {"i2c", "I", "I", FormatNone, 0, 0},
	OpI2s:             {"i2s", "I", "I", FormatNone, 0, 0},
	OpLcmp:            {"lcmp", "JJ", "I", FormatNone, 0, 0},
	OpFcmpl:           {"fcmpl", "FF", "I", FormatNone, 0, 0},
	OpFcmpg:           {"fcmpg", "FF", "I", FormatNone, 0, 0},
	OpDcmpl:           {"dcmpl", "DD", "I", FormatNone, 0, 0},
	OpDcmpg:           {"dcmpg", "DD", "I", FormatNone, 0, 0},
	OpIfeq:            {"ifeq", "I", "", FormatBranch, 0, 0},
	OpIfne:            {"ifne", "I", "", FormatBranch, 0, 0},
	OpIflt:            {"iflt", "I", "", FormatBranch, 0, 0},
	OpIfge:            {"ifge", "I", "", FormatBranch, 0, 0},
	OpIfgt:            {"ifgt", "I", "", FormatBranch, 0, 0},
	OpIfle:            {"ifle", "I", "", FormatBranch, 0, 0},
	OpIfIcmpeq:        {"if_icmpeq", "II", "", FormatBranch, 0, 0},
	OpIfIcmpne:        {"if_icmpne", "II", "", FormatBranch, 0, 0},
	OpIfIcmplt:        {"if_icmplt", "II", "", FormatBranch, 0, 0},
	OpIfIcmpge:        {"if_icmpge", "II", "", FormatBranch, 0, 0},
	OpIfIcmpgt:        {"if_icmpgt", "II", "", FormatBranch, 0, 0},
	OpIfIcmple:        {"if_icmple", "II", "", FormatBranch, 0, 0},
	OpIfAcmpeq:        {"if_acmpeq", "AA", "", FormatBranch, 0, 0},
	OpIfAcmpne:        {"if_acmpne", "AA", "", FormatBranch, 0, 0},
	OpGoto:            {"goto", "", "", FormatBranch, 0, endsFlow},
	OpJsr:             {"jsr", "", "R", FormatBranch, 0, 0},
	OpRet:             {"ret", "", "", FormatLocal, 0, endsFlow},
	OpTableswitch:     {"tableswitch", "I", "", FormatTableSwitch, 0, endsFlow},
	OpLookupswitch:    {"lookupswitch", "I", "", FormatLookupSwitch, 0, endsFlow},
	OpIreturn:         {"ireturn", "I", "", FormatNone, 0, endsFlow},
	OpLreturn:         {"lreturn", "J", "", FormatNone, 0, endsFlow},
	OpFreturn:         {"freturn", "F", "", FormatNone, 0, endsFlow},
	OpDreturn:         {"dreturn", "D", "", FormatNone, 0, endsFlow},
	OpAreturn:         {"areturn", "A", "", FormatNone, 0, endsFlow},
	OpReturn:          {"return", "", "", FormatNone, 0, endsFlow},
	OpGetstatic:       {"getstatic", "", "", FormatConstant, 0, variableEffect},
	OpPutstatic:       {"putstatic", "", "", FormatConstant, 0, variableEffect},
	OpGetfield:        {"getfield", "", "", FormatConstant, 0, variableEffect},
	OpPutfield:        {"putfield", "", "", FormatConstant, 0, variableEffect},
	OpInvokevirtual:   {"invokevirtual", "", "", FormatConstant, 0, variableEffect},
	OpInvokespecial:   {"invokespecial", "", "", FormatConstant, 0, variableEffect},
	OpInvokestatic:    {"invokestatic", "", "", FormatConstant, 0, variableEffect},
	OpInvokeinterface: {"invokeinterface", "", "", FormatInvokeInterface, 0, variableEffect},
	OpInvokedynamic:   {"invokedynamic", "", "", FormatInvokeDynamic, 0, variableEffect},
	OpNew:             {"new", "", "A", FormatConstant, 0, 0},
	OpNewarray:        {"newarray", "I", "A", FormatArrayType, 0, 0},
	OpAnewarray:       {"anewarray", "I", "A", FormatConstant, 0, 0},
	OpArraylength:     {"arraylength", "A", "I", FormatNone, 0, 0},
	OpAthrow:          {"athrow", "A", "", FormatNone, 0, endsFlow},
	OpCheckcast:       {"checkcast", "A", "A", FormatConstant, 0, 0},
	OpInstanceof:      {"instanceof", "A", "I", FormatConstant, 0, 0},
	OpMonitorenter:    {"monitorenter", "A", "", FormatNone, 0, 0},
	OpMonitorexit:     {"monitorexit", "A", "", FormatNone, 0, 0},
	OpWide:            {"wide", "", "", FormatWide, 0, variableEffect},
	OpMultianewarray:  {"multianewarray", "", "", FormatMultiArray, 0, variableEffect},
	OpIfnull:          {"ifnull", "A", "", FormatBranch, 0, 0},
	OpIfnonnull:       {"ifnonnull", "A", "", FormatBranch, 0, 0},
	OpGotoW:           {"goto_w", "", "", FormatBranch4, 0, endsFlow},
	OpJsrW:            {"jsr_w", "", "R", FormatBranch4, 0, 0},
}
