package linkage

import (
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
)

// A fault is an instruction that fails to link.
type fault struct {
	in    *node
	pc    int
	doubt doubt
	err   *loader.Error
	named string // the class that the instruction names; err may be about a supertype of it
}

// A scanner resolves the references of one class, and records its faults and its edges of the graph.
type scanner struct {
	*checker
	class     *class
	pool      *loader.Pool
	constants *cf.Pool
	methods   []resolvedMethod // by constant, since most are used many times
	bootstrap []cf.BootstrapMethod
	expanding map[int]bool // the dynamic constants met so far

	// The instruction at hand.
	node          *node
	pc            int
	passed, local doubt
}

type resolvedMethod struct {
	op     cf.Opcode
	method *loader.Method
}

func (c *checker) scan(k *class) {
	if k.loaded == nil {
		return
	}
	k.doubt = c.classConditions(k)
	if err := k.loaded.Link(c.ctx); err != nil {
		k.err = asLoaderError(err)
	}
	file := k.loaded.File()
	s := &scanner{checker: c, class: k, pool: k.loaded.Pool(), constants: file.Pool, methods: make([]resolvedMethod, file.Pool.Len())}
	s.bootstrap, _ = file.BootstrapMethods() // the format check has refused a malformed one
	for i := range k.methods {
		s.node = &k.methods[i]
		code, _ := s.node.method.Member().Code()
		f := flow{guards: guardsOf(&code, file.Pool), sinceFlag: len(code.Bytecode)}
		f.always = c.conditions(k, s.node.method.Member().AttributeTable)
		var in cf.Instruction
		for s.pc = 0; s.pc < len(code.Bytecode) && in.Decode(code.Bytecode, s.pc) == nil; s.pc = in.Next() {
			if in.Op >= cf.OpGetstatic || in.Op == cf.OpLdc || in.Op == cf.OpLdcW || in.Op == cf.OpLdc2W {
				s.passed, s.local = f.at(s.pc)
				if k.role == own && s.passed&switched == 0 {
					s.passed &^= conditional // the application is taken to use all its code
				}
				s.instruction(&in)
			}
			f.pass(&in, file.Pool)
		}
	}
}

func (s *scanner) instruction(in *cf.Instruction) {
	switch in.Op {
	case cf.OpGetstatic, cf.OpPutstatic, cf.OpGetfield, cf.OpPutfield:
		s.field(in.Index, in.Op)
	case cf.OpInvokevirtual, cf.OpInvokespecial, cf.OpInvokestatic, cf.OpInvokeinterface:
		s.call(in.Index, in.Op)
	case cf.OpNew:
		s.create(in.Index)
	case cf.OpCheckcast, cf.OpInstanceof:
		s.passed, s.local = s.passed|conditional, s.local|conditional // null gets by unresolved
		s.resolveClass(in.Index)
	case cf.OpAnewarray, cf.OpMultianewarray:
		s.resolveClass(in.Index)
	case cf.OpLdc, cf.OpLdcW, cf.OpLdc2W, cf.OpInvokedynamic:
		s.constant(in.Index)
	}
}

func (s *scanner) edgeTo(to *node, extra doubt) {
	s.node.edges = append(s.node.edges, edge{to: to, pc: uint16(s.pc), doubt: s.passed | extra})
}

// failed records a fault if there is one. The class named is the one that the instruction mentions.
func (s *scanner) failed(err error, named string) bool {
	if err == nil {
		return false
	}
	failure := asLoaderError(err)
	if t := cf.TypeOfClass(named); t.Dimensions() > 0 {
		named = t[t.Dimensions():].ClassName()
	}
	if broken := s.locate(s.class.home.loader, named); broken != nil && broken.visible && broken.loaded == nil {
		// The fault is that class's, and is reported there. Only the application is also told where it meets it.
		s.node.edges = append(s.node.edges, edge{to: &broken.resolved, pc: uint16(s.pc), doubt: s.passed | s.local&catchesAll})
		if s.class.role != own || broken.role == own {
			return true
		}
	}
	s.class.faults = append(s.class.faults, fault{s.node, s.pc, s.local, failure, named})
	return true
}

func (s *scanner) resolveClass(index int) *loader.Class {
	target, err := s.pool.Class(s.ctx, index)
	s.failed(err, s.constants.ClassName(index))
	return target
}

// initialize records that the instruction links and initializes a class.
func (s *scanner) initialize(target *loader.Class) *class {
	k := s.byClass[target]
	if k == nil || k == s.class {
		return k
	}
	s.edgeTo(&k.initialized, s.local&catchesAll)
	if s.class.role == own && k.role != own {
		if err := target.Link(s.ctx); err != nil {
			s.class.faults = append(s.class.faults, fault{s.node, s.pc, s.local, asLoaderError(err), k.name})
		}
	}
	return k
}

func (s *scanner) create(index int) {
	target := s.resolveClass(index)
	if target == nil || s.failed(target.CheckInstantiable(), target.Name()) {
		return
	}
	if k := s.initialize(target); k != nil {
		s.edgeTo(&k.created, 0)
	}
}

// owner resolves the class of a member reference. It is nil if that fails.
func (s *scanner) owner(index int) *loader.Class {
	classIndex, _ := s.constants.Operands(index)
	return s.resolveClass(classIndex)
}

// memberFailed is failed for the errors of a member. One that is not found may well be that of an assumed class.
func (s *scanner) memberFailed(err error, owner *loader.Class) bool {
	if err != nil {
		e := asLoaderError(err)
		assumed := owner.IsAssumed() || len(owner.Assumptions()) > 0 && e.Member != "<init>" ||
			s.system.JDK() == nil && (owner.IsArray() || isObjectMethod(e.Member))
		if assumed && (e.Kind == loader.NoSuchMethodError || e.Kind == loader.NoSuchFieldError) {
			return true
		}
	}
	return s.failed(err, owner.Name())
}

func isObjectMethod(name string) bool {
	switch name {
	case "equals", "hashCode", "toString", "getClass", "clone", "finalize", "wait", "notify", "notifyAll":
		return true
	}
	return false
}

func (s *scanner) field(index int, op cf.Opcode) {
	owner := s.owner(index)
	if owner == nil {
		return
	}
	if f, err := s.pool.Field(s.ctx, index, op, s.node.method); !s.memberFailed(err, owner) && f.IsStatic() {
		s.initialize(f.Class())
	}
}

func (s *scanner) call(index int, op cf.Opcode) {
	owner := s.owner(index)
	if owner == nil {
		return
	}
	cached := &s.methods[index]
	if cached.op != op {
		m, err := s.pool.Method(s.ctx, index, op)
		if s.memberFailed(err, owner) {
			return
		}
		*cached = resolvedMethod{op, m}
	}
	m := cached.method
	switch k := s.byClass[m.Class()]; {
	case m.IsSignaturePolymorphic():
		s.methodType(s.constants.MemberRef(index).Descriptor)
	case op == cf.OpInvokeinterface || op == cf.OpInvokevirtual && !m.Flags().Has(cf.AccPrivate|cf.AccFinal):
		s.node.calls = append(s.node.calls, site{callee{owner, m, op == cf.OpInvokeinterface}, uint16(s.pc), s.passed, s.local})
	case k != nil:
		if op == cf.OpInvokestatic {
			s.initialize(m.Class())
		}
		s.edgeTo(&k.methods[m.Index()], 0)
	case owner.Name() == "java/sql/DriverManager":
		s.node.mentions = append(s.node.mentions, mention{"java/sql/Driver", uint16(s.pc), s.passed})
	}
}

// methodType resolves the classes of a descriptor, as a MethodType constant does.
func (s *scanner) methodType(descriptor string) {
	need := func(t cf.Type) {
		if t.IsReference() {
			target, err := s.class.loaded.Need(s.ctx, t.ClassName())
			if err == nil {
				err = s.class.loaded.CheckAccess(target)
			}
			s.failed(err, t.ClassName())
		}
	}
	for t := range cf.ParamTypes(descriptor) {
		need(t)
	}
	need(cf.ReturnType(descriptor))
}

func (s *scanner) constant(index int) {
	switch s.constants.Tag(index) {
	case cf.TagClass:
		if target := s.resolveClass(index); target != nil {
			s.mention(target.Name(), s.byClass[target])
		}
	case cf.TagString:
		s.text(s.constants.String(index))
	case cf.TagMethodType:
		s.methodType(s.constants.MethodType(index))
	case cf.TagMethodHandle:
		s.handle(s.constants.MethodHandle(index))
	case cf.TagDynamic, cf.TagInvokeDynamic:
		s.dynamic(index)
	}
}

// mention records a class that code names without using it, and so may use by reflection or as a service.
func (s *scanner) mention(name string, k *class) {
	if k != nil && k != s.class {
		s.edgeTo(&k.reflected, reflective)
	}
	s.node.mentions = append(s.node.mentions, mention{name, uint16(s.pc), s.passed})
}

func (s *scanner) text(text string) {
	const longestName = 300
	switch {
	case strings.HasPrefix(text, springIndex):
		s.mention(springIndex, nil)
	case strings.HasPrefix(text, servicesFolder):
		s.mention(cf.InternalName(text[len(servicesFolder):]), nil)
	case len(text) <= longestName && strings.Contains(text, ".") && !strings.ContainsAny(text, " /:"):
		name := cf.InternalName(text)
		if k := s.locate(s.class.home.loader, name); k != nil && k.visible {
			s.mention(name, k)
		} else if s.class.role == own {
			s.class.probes = append(s.class.probes, name)
		}
	}
}

func (s *scanner) handle(h cf.MethodHandle) {
	// Making a handle resolves its member, but is no proof that it is ever called.
	passed := s.passed
	defer func() { s.passed = passed }()
	if s.class.role != own {
		s.passed |= conditional
	}
	switch h.Kind {
	case cf.RefGetField, cf.RefPutField:
		s.field(h.RefIndex, cf.OpGetfield)
	case cf.RefGetStatic, cf.RefPutStatic:
		s.field(h.RefIndex, cf.OpGetstatic)
	case cf.RefInvokeVirtual:
		s.call(h.RefIndex, cf.OpInvokevirtual)
	case cf.RefInvokeStatic:
		s.call(h.RefIndex, cf.OpInvokestatic)
	case cf.RefInvokeInterface:
		s.call(h.RefIndex, cf.OpInvokeinterface)
	case cf.RefNewInvokeSpecial:
		s.create(s.constants.MemberRef(h.RefIndex).ClassIndex)
		fallthrough
	case cf.RefInvokeSpecial:
		s.call(h.RefIndex, cf.OpInvokespecial)
	}
}

func (s *scanner) dynamic(index int) {
	d := s.constants.Dynamic(index)
	if s.constants.Tag(index) == cf.TagDynamic {
		// Constants may share arguments, or have themselves for one.
		if s.expanding[index] {
			return
		}
		if s.expanding == nil {
			s.expanding = map[int]bool{}
		}
		s.expanding[index] = true
		d.Descriptor = "()" + d.Descriptor
	}
	if d.Bootstrap >= len(s.bootstrap) {
		return
	}
	b := s.bootstrap[d.Bootstrap]
	s.constant(b.Handle)
	s.methodType(d.Descriptor)
	for _, argument := range b.Args {
		s.constant(argument)
	}
	if s.constants.MemberRef(s.constants.MethodHandle(b.Handle).RefIndex).Class == "java/lang/invoke/LambdaMetafactory" {
		s.lambda(d)
	}
}

func (s *scanner) lambda(d cf.Dynamic) {
	face, err := s.class.loaded.Need(s.ctx, cf.ReturnType(d.Descriptor).ClassName())
	switch {
	case err != nil || s.byClass[face] == nil: // the JDK's functional interfaces stay so
	case face.IsInterface():
		s.node.lambdas = append(s.node.lambdas, &lambda{face, d.Name, s.node, s.pc, s.passed})
	default:
		s.failed(&loader.Error{
			Kind: bootstrapMethodError, Class: s.class.name, Target: face.Name(),
			Message: "java.lang.invoke.LambdaConversionException: " + face.String() + " is not an interface",
		}, face.Name())
	}
}

const bootstrapMethodError = "java.lang.BootstrapMethodError"
