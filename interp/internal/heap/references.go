package heap

import "iter"

// References yields the objects that o's fields or elements refer to and, for a mirror, those of the static fields.
func (o *Object) References() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		visit := func(offset uintptr) bool {
			target := Place{o.At(offset)}.Load(KindRef).Ref
			return target == nil || yield(target)
		}
		c, words := o.Class(), o.Class().words
		if c.Component != nil && c.Component.Kind == KindRef {
			for i := range uintptr(o.Len()) {
				if !visit(ArrayBase + i*wordSize) {
					return
				}
			}
		}
		if mirrored := o.Mirrored(); mirrored != nil {
			words += mirrored.staticWords
		}
		for i := len(headerWords); i < len(words); i++ {
			if offset := uintptr(i) * wordSize; words[i] == pointerWord[0] && offset != c.peerOffset && !visit(offset) {
				return
			}
		}
	}
}

// Mirrored is ClassOfMirror for any object. It is nil for one that is no java.lang.Class.
func (o *Object) Mirrored() *Class {
	if c := o.Class(); c.peerOffset == 0 || c.Def.Name() != "java/lang/Class" {
		return nil
	}
	return ClassOfMirror(o)
}
