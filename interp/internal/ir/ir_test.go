package ir_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

func translate(t *testing.T, class *classfile.Class, method *classfile.Member) (*ir.Body, ir.Source) {
	body, err := new(ir.Translator).Translate(class.Pool, method)
	require.NoError(t, err)
	code, _ := method.Code()
	return &body, ir.Source{Pool: class.Pool, Bytecode: code.Bytecode}
}

func sum(t *testing.T) (*ir.Body, ir.Source) {
	dir := testjdk.Compile(t, map[string]string{"A.java": `class A {
		static double sum(double[] a) {
			double total = 0;
			try { for (int i = 0; i < a.length; i++) total += Math.scalb(a[i], 3); } catch (Error e) { return -1; }
			return total;
		}
	}`})
	class, err := classfile.Parse([]byte(testjdk.Read(t, dir, "")["A.class"]))
	require.NoError(t, err)
	return translate(t, class, class.Method("sum", "([D)D"))
}

func TestEveryOperationHasARow(t *testing.T) {
	names := map[string]bool{}
	for op := ir.End; op <= ir.HookReturn; op++ {
		require.NotEmpty(t, op.String(), "operation %d", uint8(op))
		assert.False(t, names[op.String()], op)
		names[op.String()] = true
		if op.IsConditional() {
			assert.True(t, op.Negated().Has(ir.Branches), op)
			assert.Equal(t, op, op.Negated().Negated())
		}
	}
}

func TestListing(t *testing.T) {
	body, _ := sum(t)
	assert.Equal(t, `
0 @1 r1 = Const 0
1 @3 r3 = Const 0
2 @6 IfNotBelowLength r0 r3 -> 8
3 @13 r5 = Load64 r0 r3 0
4 @15 r6 = Const 3
5 @15 r5 = Unresolved r5 r6 r5
6 @18 r1 = AddDouble r1 r5
7 @6 StepIfBelowLength r0 r3 step 1 -> 3
8 @26 Goto -> 11
9 @29 r3 = MoveRef r4
10 @33 ReturnConst -4616189618054758400
11 @35 ReturnPrim r1 -1
12 @35 End
catch #13 @2..26 -> 9
`[1:], body.String())
}

func TestFlow(t *testing.T) {
	body, _ := sum(t)
	assert.Equal(t, []ir.Block{
		{First: 0, End: 3, Next: []int32{1, 2}, Handlers: []int32{3}},
		{First: 3, End: 8, Next: []int32{2, 1}, Handlers: []int32{3}},
		{First: 8, End: 9, Next: []int32{4}, Handlers: nil},
		{First: 9, End: 11},
		{First: 11, End: 12},
	}, body.Flow().Blocks)
}

func TestAccessesFollowTheBytecode(t *testing.T) {
	body, source := sum(t)
	_, writes := source.Accesses(&body.Instrs[3], nil, nil)
	assert.Equal(t, ir.Double, writes[0].Kind, "a Load64 from an array of doubles")
	call := &body.Instrs[5]
	reads, writes := source.Accesses(call, nil, nil)
	assert.Equal(t, []ir.Access{{Reg: call.B, Kind: ir.Double}, {Reg: call.C, Kind: ir.Int}}, reads)
	assert.Equal(t, []ir.Access{{Reg: call.D, Kind: ir.Double}}, writes)
}

func TestValidateFindsDamage(t *testing.T) {
	body, source := sum(t)
	require.NoError(t, body.Validate(source))
	for problem, damage := range map[string]func(*ir.Instr){
		"not in the frame":    func(in *ir.Instr) { in.B = ir.RegOf(100) },
		"jumps out":           func(in *ir.Instr) { in.P = nil },
		"that the translator": func(in *ir.Instr) { in.Patch(ir.CallVirtual) },
	} {
		branch := &body.Instrs[2]
		before := *branch
		damage(branch)
		assert.ErrorContains(t, body.Validate(source), problem)
		*branch = before
	}
}

func TestJavaBaseTranslatesToValidBodies(t *testing.T) {
	module, _ := testjdk.Default(t).Image(t).Module("java.base")
	entries, err := module.Entries()
	require.NoError(t, err)
	methods := 0
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".class") {
			continue
		}
		data, err := entry.Read()
		require.NoError(t, err)
		class, err := classfile.Parse(data)
		require.NoError(t, err)
		for i := range class.Methods {
			if _, hasCode := class.Methods[i].Code(); hasCode {
				body, source := translate(t, class, &class.Methods[i])
				require.NoError(t, body.Validate(source), "%s %s", name, class.Methods[i].Name())
				require.Equal(t, len(body.Instrs)-1, len(body.Flow().BlockOf))
				methods++
			}
		}
	}
	assert.Greater(t, methods, 5000)
}
