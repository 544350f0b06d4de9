package graph

import (
	"slices"
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
)

// A scanner resolves the references of one class, and records its faults and its edges of the graph.
type scanner struct {
	*Graph
	class     *Class
	pool      *loader.Pool
	constants *cf.Pool
	methods   []resolvedMethod // by constant, since most are used many times
	bootstrap []cf.BootstrapMethod
	expanding map[int]bool // the dynamic constants met so far

	// The instruction at hand.
	node          *Node
	pc            int
	passed, local Doubt
	absent        string // the name of no class of the deployment, if one has just been loaded as a string
	absentAt      int
}

type resolvedMethod struct {
	op     cf.Opcode
	method *loader.Method
}

func (g *Graph) scan(k *Class) {
	if k.Loaded == nil {
		g.scanUnloadable(k)
		return
	}
	k.doubt = g.conditions(k, k.Loaded.File().AttributeTable)
	if err := k.Loaded.Link(g.ctx); err != nil {
		k.Err = AsLoaderError(err)
	}
	file := k.Loaded.File()
	s := &scanner{Graph: g, class: k, pool: k.Loaded.Pool(), constants: file.Pool, methods: make([]resolvedMethod, file.Pool.Len())}
	s.bootstrap, _ = file.BootstrapMethods() // the format check has refused a malformed one
	s.use(k.Loaded.Super())
	for _, face := range k.Loaded.Interfaces() {
		s.use(face)
	}
	for i := range k.Methods {
		s.node = &k.Methods[i]
		code, _ := s.node.Method.Member().Code()
		f := flow{guards: guardsOf(&code, file.Pool), sinceFlag: len(code.Bytecode)}
		f.always = g.conditions(k, s.node.Method.Member().AttributeTable)
		var in cf.Instruction
		for s.pc, s.absent = 0, ""; s.pc < len(code.Bytecode) && in.Decode(code.Bytecode, s.pc) == nil; s.pc = in.Next() {
			if in.Op >= cf.OpGetstatic || in.Op == cf.OpLdc || in.Op == cf.OpLdcW || in.Op == cf.OpLdc2W {
				s.passed, s.local = f.at(s.pc)
				if s.instruction(&in); s.failsToLookUp(&in) {
					f.throwsAt(s.pc, &code)
				}
			}
			f.pass(&in, file.Pool)
		}
	}
}

// scanUnloadable reads the conditions of a class that does not load, since frameworks read them from its bytes.
func (g *Graph) scanUnloadable(k *Class) {
	data, _ := k.Entry.Read() // it has been read once
	if file, err := cf.Parse(data); err == nil {
		k.doubt = g.conditions(k, file.AttributeTable)
	}
}

// use records that the class refers to another.
func (s *scanner) use(target *loader.Class) {
	if k := s.byClass[target]; k != nil && k.Home != s.class.Home && !slices.Contains(s.class.uses, k.Home) {
		s.class.uses = append(s.class.uses, k.Home)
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
		s.passed, s.local = s.passed|Conditional, s.local|Conditional // null gets by unresolved
		s.resolveClass(in.Index)
	case cf.OpAnewarray, cf.OpMultianewarray:
		s.resolveClass(in.Index)
	case cf.OpLdc, cf.OpLdcW, cf.OpLdc2W, cf.OpInvokedynamic:
		s.constant(in.Index)
	}
}

func (s *scanner) edgeTo(to *Node, extra Doubt) {
	s.node.Edges = append(s.node.Edges, Edge{to, uint16(s.pc), s.passed, extra})
}

// failed records a fault if there is one. The class named is the one that the instruction mentions.
func (s *scanner) failed(err error, named string) bool {
	if err == nil {
		return false
	}
	failure := AsLoaderError(err)
	if t := cf.TypeOfClass(named); t.Dimensions() > 0 {
		named = t[t.Dimensions():].ClassName()
	}
	broken := s.visible(s.class.Home.Loader, named)
	if broken != nil && broken.Loaded == nil {
		s.edgeTo(&broken.Resolved, s.local&catchesAll)
	} else {
		broken = nil
	}
	s.class.Faults = append(s.class.Faults, Fault{s.node, s.pc, failure, named, broken, s.local})
	return true
}

func (s *scanner) resolveClass(index int) *loader.Class {
	target, err := s.pool.Class(s.ctx, index)
	if !s.failed(err, s.constants.ClassName(index)) {
		s.use(target)
	}
	return target
}

// initialize records that the instruction links and initializes a class.
func (s *scanner) initialize(target *loader.Class) *Class {
	k := s.byClass[target]
	if k == nil || k == s.class {
		return k
	}
	s.edgeTo(&k.Initialized, s.local&catchesAll)
	if k.Home != s.class.Home {
		if err := target.Link(s.ctx); err != nil {
			s.class.Faults = append(s.class.Faults, Fault{s.node, s.pc, AsLoaderError(err), k.Name, k, s.local})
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
		s.edgeTo(&k.Created, 0)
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
		e := AsLoaderError(err)
		assumed := owner.IsAssumed() || len(owner.Assumptions()) > 0 && e.Member != "<init>" ||
			s.System.JDK() == nil && (owner.IsArray() || IsObjectMethod(e.Member))
		if assumed && (e.Kind == loader.NoSuchMethodError || e.Kind == loader.NoSuchFieldError) {
			return true
		}
	}
	return s.failed(err, owner.Name())
}

func (s *scanner) field(index int, op cf.Opcode) {
	owner := s.owner(index)
	if owner == nil {
		return
	}
	if f, err := s.pool.Field(s.ctx, index, op, s.node.Method); !s.memberFailed(err, owner) && f.IsStatic() {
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
		s.site(Callee{Owner: owner, Method: m, OnInterface: op == cf.OpInvokeinterface})
	case k != nil:
		if op == cf.OpInvokestatic {
			s.initialize(m.Class())
		}
		s.edgeTo(&k.Methods[m.Index()], 0)
	default:
		for _, service := range s.services[owner.Package()] {
			s.mention(service, nil)
		}
		if s.opts.JDKCalls {
			s.site(Callee{Owner: owner, Method: m, Direct: true})
		}
	}
}

func (s *scanner) site(c Callee) {
	s.node.Sites = append(s.node.Sites, Site{c, uint16(s.pc), s.passed, s.local})
}

// methodType resolves the classes of a descriptor, as a MethodType constant does.
func (s *scanner) methodType(descriptor string) {
	need := func(t cf.Type) {
		if t.IsReference() {
			target, err := s.class.Loaded.Need(s.ctx, t.ClassName())
			if err == nil {
				err = s.class.Loaded.CheckAccess(target)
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
func (s *scanner) mention(name string, k *Class) {
	if k != nil && k != s.class {
		s.edgeTo(&k.Reflected, reflective)
	}
	if x := s.indexes[name]; x != nil {
		s.node.mentions = append(s.node.mentions, mention{x, uint16(s.pc), s.passed})
	}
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
		if k := s.visible(s.class.Home.Loader, name); k != nil {
			s.mention(name, k)
		} else if s.indexes[name] != nil && s.class.Home.Loader.Locate(s.ctx, name) != nil { // one of the JDK's services
			s.mention(name, nil)
		} else if looksLikeClass(name) && len(s.Copies[name]) == 0 {
			s.class.Probes, s.absent, s.absentAt = append(s.class.Probes, name), name, s.pc
		}
	}
}

// failsToLookUp reports whether an instruction hands the name of a missing class to a method such as Class.forName.
func (s *scanner) failsToLookUp(in *cf.Instruction) bool {
	const furthest = 16 // bytes, in which the other arguments are loaded
	if s.absent == "" || s.pc > s.absentAt+furthest || in.Op != cf.OpInvokestatic && in.Op != cf.OpInvokevirtual {
		return false
	}
	if in.Index >= len(s.methods) { // a class that does not verify is scanned too
		return false
	}
	m, name := s.methods[in.Index].method, s.absent
	if m == nil || !strings.Contains(m.Descriptor(), "Ljava/lang/String;") {
		return false
	}
	s.absent = ""
	thrown, _ := m.Member().Exceptions() // the format check has refused a malformed list
	if !slices.Contains(thrown, "java/lang/ClassNotFoundException") {
		return false
	}
	_, err := s.class.Home.Loader.Load(s.ctx, name) // it may be the JDK's
	return err != nil
}

// looksLikeClass goes by convention: a class's simple name starts with a capital.
func looksLikeClass(name string) bool {
	simple := name[strings.LastIndexByte(name, '/')+1:]
	return simple != "" && simple[0] >= 'A' && simple[0] <= 'Z'
}

func (s *scanner) handle(h cf.MethodHandle) {
	// Making a handle resolves its member, but is no proof that it is ever called.
	passed := s.passed
	defer func() { s.passed = passed }()
	s.passed |= Conditional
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
	face, err := s.class.Loaded.Need(s.ctx, cf.ReturnType(d.Descriptor).ClassName())
	switch {
	case err != nil || s.byClass[face] == nil: // the JDK's functional interfaces stay so
	case face.IsInterface():
		s.node.lambdas = append(s.node.lambdas, &Lambda{face, s.node, s.pc, d.Name})
	default:
		s.failed(&loader.Error{
			Kind: BootstrapMethodError, Class: s.class.Name, Target: face.Name(),
			Message: "java.lang.invoke.LambdaConversionException: " + face.String() + " is not an interface",
		}, face.Name())
	}
}

// BootstrapMethodError is the kind of a fault in linking a lambda.
const BootstrapMethodError = "java.lang.BootstrapMethodError"
