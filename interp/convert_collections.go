package interp

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

const (
	collection  = "java/util/Collection"
	mapClass    = "java/util/Map"
	objectType  = "Ljava/lang/Object;"
	objectsType = "[" + objectType
)

// slice makes a collection that Java code may change, or an iterator or stream over one.
func (im importer) slice(x reflect.Value, to javaType) (heap.Value, fit, error) {
	if !to.isElement && im.vm.machine.ArrayOf(heap.KindRef).IsSubtypeOf(to.Class) {
		return noAdapter() // it has failed as an array
	}
	classes := []string{"java/util/ArrayList", "java/util/LinkedHashSet", "java/util/TreeSet", "java/util/LinkedList", "java/util/ArrayDeque", iterator, stream}
	rank := im.firstThatFits(to, classes...)
	if rank < 0 {
		return noAdapter()
	}
	class := classes[rank]
	if class == iterator || class == stream {
		class = classes[0]
	}
	elements := make([]reflect.Value, x.Len())
	for i := range elements {
		elements[i] = x.Index(i)
	}
	v, err := im.collection(class, elements, to.element(im.vm.machine, 0))
	if err == nil && class != classes[rank] {
		v, err = im.make(func(j *jdkCalls) heap.Value {
			if classes[rank] == stream {
				return j.get(v, collection, "stream", descriptorOf(stream))
			}
			return j.get(v, collection, "iterator", descriptorOf(iterator))
		})
	}
	return v, fit(rank), err
}

func (im importer) collection(class string, elements []reflect.Value, to javaType) (heap.Value, error) {
	v, err := im.make(func(j *jdkCalls) heap.Value { return j.construct(class, "()V") })
	if err != nil {
		return v, err
	}
	add := im.vm.machine.JDKClass(class).Method("add", "("+objectType+")Z")
	for i, x := range elements {
		element, _, err := im.convert(x, to)
		if err == nil && !im.trial {
			_, err = im.t.Call(add, v, element)
		}
		if err != nil {
			return v, inPart(err, "element %d", i)
		}
	}
	return v, nil
}

func isSet(typ reflect.Type) bool { return typ.Elem() == reflect.TypeFor[struct{}]() }

// goMap converts a map. Its keys are sorted, so that the same call has the same result.
func (im importer) goMap(x reflect.Value, to javaType) (heap.Value, fit, error) {
	classes := []string{"java/util/LinkedHashMap", "java/util/TreeMap", "java/util/Properties", "java/util/concurrent/ConcurrentHashMap"}
	if isSet(x.Type()) {
		classes = []string{"java/util/LinkedHashSet", "java/util/TreeSet"}
	}
	rank := im.firstThatFits(to, classes...)
	if rank < 0 {
		return noAdapter()
	}
	if isSet(x.Type()) {
		v, err := im.collection(classes[rank], slices.SortedFunc(slices.Values(x.MapKeys()), compareKeys), to.element(im.vm.machine, 0))
		return v, fit(rank), err
	}
	var entries [][2]reflect.Value // and not keys alone, since NaN finds nothing
	for key, value := range x.Seq2() {
		entries = append(entries, [2]reflect.Value{key, value})
	}
	slices.SortFunc(entries, func(a, b [2]reflect.Value) int { return compareKeys(a[0], b[0]) })

	v, err := im.make(func(j *jdkCalls) heap.Value { return j.construct(classes[rank], "()V") })
	if err != nil {
		return v, 0, err
	}
	put := im.vm.machine.JDKClass(classes[rank]).Method("put", "("+objectType+objectType+")"+objectType)
	for _, entry := range entries {
		key, _, err := im.convert(entry[0], to.element(im.vm.machine, 0))
		if err != nil {
			return v, 0, inPart(err, "a key")
		}
		value, _, err := im.convert(entry[1], to.element(im.vm.machine, 1))
		if err == nil && !im.trial {
			_, err = im.t.Call(put, v, key, value)
		}
		if err != nil {
			return v, 0, inPart(err, "key %s", describeKey(entry[0]))
		}
	}
	return v, fit(rank), nil
}

// describeKey calls no String method, which could be one that enters the VM.
func describeKey(key reflect.Value) string {
	if key.Kind() == reflect.Interface {
		key = key.Elem()
	}
	if n, ok := goNumber(key); ok {
		return n.String()
	}
	return key.String()
}

func compareKeys(a, b reflect.Value) int {
	if a.Kind() == reflect.Interface {
		a, b = a.Elem(), b.Elem()
	}
	switch {
	case a.Kind() != b.Kind():
		return cmp.Compare(a.Kind(), b.Kind())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	}
	return 0
}

func (ex exporter) storeSlice(v Value, to reflect.Value) error {
	if v.isA("java.util.Collection") {
		return ex.inJava(v, func(ex exporter, j *jdkCalls) error {
			array := j.get(heap.Ref(v.ref), collection, "toArray", objectsType)
			if j.err != nil {
				return nil
			}
			return ex.storeArray(array.Ref, to)
		})
	}
	if !v.isIterable() {
		return errNoAdapter
	}
	to.Set(reflect.MakeSlice(to.Type(), 0, 0))
	return ex.iterate(v, to.Type().Elem(), func(element reflect.Value) bool {
		to.Set(reflect.Append(to, element))
		return true
	})
}

// elementsOf lists a view of a Map, such as its entrySet.
func elementsOf(j *jdkCalls, javaMap Value, view string) []*heap.Object {
	array := j.get(j.get(heap.Ref(javaMap.ref), mapClass, view, "Ljava/util/Set;"), collection, "toArray", objectsType)
	if j.err != nil {
		return nil
	}
	return array.Ref.Refs()
}

func (ex exporter) naturalTypeOfMap(v Value) (reflect.Type, error) {
	typ := reflect.TypeFor[map[string]any]()
	err := ex.inJava(v, func(ex exporter, j *jdkCalls) error {
		if slices.ContainsFunc(elementsOf(j, v, "keySet"), func(key *heap.Object) bool { return !ex.vm.object(key).isString() }) {
			typ = reflect.TypeFor[map[any]any]()
		}
		return nil
	})
	return typ, err
}

func (ex exporter) storeMap(v Value, to reflect.Value) error {
	typ := to.Type()
	put := func(key, value reflect.Value) error {
		if !key.Comparable() {
			return mismatchf("a key is no valid one for %s", typ)
		}
		before := to.Len()
		if to.SetMapIndex(key, value); to.Len() == before && !isSet(typ) {
			return mismatchf("two keys are both %s in %s", describeKey(key), typ)
		}
		return nil
	}
	to.Set(reflect.MakeMap(typ))
	if isSet(typ) {
		keys := reflect.New(reflect.SliceOf(typ.Key())).Elem()
		err := ex.storeSlice(v, keys)
		for i := 0; err == nil && i < keys.Len(); i++ {
			err = put(keys.Index(i), reflect.Zero(typ.Elem()))
		}
		return err
	}
	if !v.isA("java.util.Map") {
		return errNoAdapter
	}
	return ex.inJava(v, func(ex exporter, j *jdkCalls) error {
		for _, entry := range elementsOf(j, v, "entrySet") {
			javaKey := j.method(mapClass+"$Entry", "getKey", "()"+objectType, heap.Ref(entry))
			javaValue := j.method(mapClass+"$Entry", "getValue", "()"+objectType, heap.Ref(entry))
			key, value := reflect.New(typ.Key()).Elem(), reflect.New(typ.Elem()).Elem()
			if j.err != nil {
				return nil
			}
			keys := ex
			keys.inObject = key.Kind() != reflect.Interface || !ex.vm.object(javaKey.Ref).isA("java.util.Collection") && !ex.vm.object(javaKey.Ref).isA("java.util.Map")
			if err := keys.store(ex.vm.object(javaKey.Ref), key); err != nil {
				return inPart(err, "a key")
			}
			if err := ex.store(ex.vm.object(javaValue.Ref), value); err != nil {
				return inPart(err, "key %s", describeKey(key))
			}
			if err := put(key, value); err != nil {
				return err
			}
		}
		return nil
	})
}
