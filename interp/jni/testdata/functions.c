/* Calls every function of JNI, and prints what it sees. Functions.java drives it. */
#include <jni.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define J (*env)
#define NATIVE(type, name) JNIEXPORT type JNICALL Java_Functions_##name
#define say(...) (printf(__VA_ARGS__), putchar('\n'), fflush(stdout))

/* Each primitive type: its name, C type, descriptor, and a value that needs all its bits. */
#define PRIMITIVES(X) \
    X(Boolean, jboolean, "Z", 1) X(Byte, jbyte, "B", -100) X(Char, jchar, "C", 0xfedc) X(Short, jshort, "S", -30000) \
    X(Int, jint, "I", -2000000000) X(Long, jlong, "J", -(1LL << 50)) X(Float, jfloat, "F", -1.5f) X(Double, jdouble, "D", 1e100)

/* More arguments of both sorts than either architecture has registers. */
#define MANY "(ZBCSIJFDLjava/lang/Object;FDFDFDFDIJ)"
#define MANY_VALUES(o) 1, -2, 0xfffd, -4, 5, 6LL << 40, 7.5f, 8.25, o, 10.5f, 11.0, 12.5f, 13.0, 14.5f, 15.0, 16.5f, 17.0, -18, 19LL
#define MANY_JVALUES(o) {{.z = 1}, {.b = -2}, {.c = 0xfffd}, {.s = -4}, {.i = 5}, {.j = 6LL << 40}, {.f = 7.5f}, {.d = 8.25}, {.l = o}, \
    {.f = 10.5f}, {.d = 11}, {.f = 12.5f}, {.d = 13}, {.f = 14.5f}, {.d = 15}, {.f = 16.5f}, {.d = 17}, {.i = -18}, {.j = 19}}

static void show(JNIEnv *env, const char *label, jobject o) {
    jclass functions = J->FindClass(env, "Functions");
    jstring text = J->CallStaticObjectMethod(env, functions, J->GetStaticMethodID(env, functions, "text", "(Ljava/lang/Object;)Ljava/lang/String;"), o);
    const char *chars = J->GetStringUTFChars(env, text, NULL);
    say("%s: %s", label, chars);
    J->ReleaseStringUTFChars(env, text, chars);
}

static void thrown(JNIEnv *env, const char *label) {
    jboolean pending = J->ExceptionCheck(env);
    jthrowable e = J->ExceptionOccurred(env);
    J->ExceptionClear(env);
    say("pending %d, then %d", pending, J->ExceptionCheck(env));
    show(env, label, e);
}

#define LIST_CALLS(Name, type) \
    static type virtual##Name(JNIEnv *env, jobject o, jmethodID m, ...) { va_list a; va_start(a, m); return J->Call##Name##MethodV(env, o, m, a); } \
    static type exact##Name(JNIEnv *env, jobject o, jclass c, jmethodID m, ...) { va_list a; va_start(a, m); return J->CallNonvirtual##Name##MethodV(env, o, c, m, a); } \
    static type static##Name(JNIEnv *env, jclass c, jmethodID m, ...) { va_list a; va_start(a, m); return J->CallStatic##Name##MethodV(env, c, m, a); }
#define X(Name, type, d, v) LIST_CALLS(Name, type)
PRIMITIVES(X)
#undef X
LIST_CALLS(Object, jobject)
LIST_CALLS(Void, void)

static jobject construct(JNIEnv *env, jclass c, jmethodID m, ...) { va_list a; va_start(a, m); return J->NewObjectV(env, c, m, a); }

#define CALLS(Name, d, SHOW) { \
    jmethodID m = J->GetMethodID(env, base, "get" #Name, MANY d), s = J->GetStaticMethodID(env, base, "static" #Name, MANY d); \
    SHOW(J->Call##Name##Method(env, o, m, MANY_VALUES(tag))); SHOW(virtual##Name(env, o, m, MANY_VALUES(tag))); \
    SHOW(J->Call##Name##MethodA(env, o, m, many)); \
    SHOW(J->CallNonvirtual##Name##Method(env, o, base, m, MANY_VALUES(tag))); SHOW(exact##Name(env, o, base, m, MANY_VALUES(tag))); \
    SHOW(J->CallNonvirtual##Name##MethodA(env, o, base, m, many)); \
    SHOW(J->CallStatic##Name##Method(env, base, s, MANY_VALUES(tag))); SHOW(static##Name(env, base, s, MANY_VALUES(tag))); \
    SHOW(J->CallStatic##Name##MethodA(env, base, s, many)); }
#define NUMBER(v) say("%.17g", (double) (v))
#define OBJECT(v) show(env, "object", v)
#define NOTHING(v) v

NATIVE(void, calls)(JNIEnv *env, jclass self, jclass base, jobject o, jobject tag) {
    jvalue many[] = MANY_JVALUES(tag);
#define X(Name, type, d, v) CALLS(Name, d, NUMBER)
    PRIMITIVES(X)
#undef X
    CALLS(Object, "Ljava/lang/Object;", OBJECT)
    CALLS(Void, "V", NOTHING)

    jmethodID init = J->GetMethodID(env, base, "<init>", MANY "V");
    OBJECT(J->NewObject(env, base, init, MANY_VALUES(tag)));
    OBJECT(construct(env, base, init, MANY_VALUES(tag)));
    OBJECT(J->NewObjectA(env, base, init, many));
    jobject blank = J->AllocObject(env, base);
    OBJECT(blank);
    J->CallNonvirtualVoidMethodA(env, blank, base, init, many);
    OBJECT(blank);

    jmethodID length = J->GetMethodID(env, J->FindClass(env, "java/lang/CharSequence"), "length", "()I");
    NUMBER(J->CallIntMethod(env, tag, length));
    NUMBER(J->CallIntMethod(env, o, J->GetMethodID(env, J->GetObjectClass(env, o), "inherited", "()I")));
    NUMBER(J->CallIntMethod(env, o, J->GetMethodID(env, base, "secret", "()I")));
    J->CallIntMethod(env, NULL, length); thrown(env, "null receiver");
    J->GetMethodID(env, base, "length", "()I"); thrown(env, "no method");
    J->GetStaticMethodID(env, base, "secret", "()I"); thrown(env, "not static");
    J->GetMethodID(env, J->GetObjectClass(env, o), "<init>", MANY "V"); thrown(env, "inherited constructor");
    J->AllocObject(env, J->FindClass(env, "java/lang/Number")); thrown(env, "abstract");
}

NATIVE(void, fields)(JNIEnv *env, jclass self, jobject o) {
    jclass c = J->GetObjectClass(env, o);
#define FIELDS(Name, d, v, SHOW) { \
    jfieldID f = J->GetFieldID(env, c, "a" #Name, d), s = J->GetStaticFieldID(env, c, "the" #Name, d); \
    SHOW(J->Get##Name##Field(env, o, f)); J->Set##Name##Field(env, o, f, v); SHOW(J->Get##Name##Field(env, o, f)); \
    SHOW(J->GetStatic##Name##Field(env, c, s)); J->SetStatic##Name##Field(env, c, s, v); SHOW(J->GetStatic##Name##Field(env, c, s)); }
#define X(Name, type, d, v) FIELDS(Name, d, v, NUMBER)
    PRIMITIVES(X)
#undef X
    FIELDS(Object, "Ljava/lang/Object;", self, OBJECT)
    J->GetFieldID(env, c, "aInt", "J"); thrown(env, "wrong type");
    J->GetStaticFieldID(env, c, "aInt", "I"); thrown(env, "not static");

    jfieldID f = J->GetFieldID(env, c, "aInt", "I");
    jobject field = J->ToReflectedField(env, c, f, JNI_FALSE);
    OBJECT(field);
    NUMBER(J->GetIntField(env, o, J->FromReflectedField(env, field)));
    jmethodID m = J->GetMethodID(env, c, "secret", "()I");
    jobject method = J->ToReflectedMethod(env, c, m, JNI_FALSE);
    OBJECT(method);
    NUMBER(J->FromReflectedMethod(env, method) == m);
    OBJECT(J->ToReflectedMethod(env, c, J->GetMethodID(env, c, "<init>", "()V"), JNI_FALSE));
}

NATIVE(void, arrays)(JNIEnv *env, jclass self) {
#define X(Name, type, d, v) { \
    type##Array a = J->New##Name##Array(env, 4); type some[2] = {v, 1}; jboolean copied; \
    J->Set##Name##ArrayRegion(env, a, 1, 2, some); J->Get##Name##ArrayRegion(env, a, 0, 2, some); NUMBER(some[0]); NUMBER(some[1]); \
    type *p = J->Get##Name##ArrayElements(env, a, &copied); NUMBER(copied); \
    p[0] = v; J->Release##Name##ArrayElements(env, a, p, JNI_COMMIT); OBJECT(a); \
    p[3] = v; J->Release##Name##ArrayElements(env, a, p, JNI_ABORT); OBJECT(a); \
    p = J->Get##Name##ArrayElements(env, a, NULL); p[1] = 0; J->Release##Name##ArrayElements(env, a, p, 0); OBJECT(a); \
    p = J->GetPrimitiveArrayCritical(env, a, &copied); p[3] = p[0]; J->ReleasePrimitiveArrayCritical(env, a, p, 0); NUMBER(copied); OBJECT(a); \
    J->Get##Name##ArrayRegion(env, a, 3, 2, some); thrown(env, "past the end"); \
    J->Set##Name##ArrayRegion(env, a, 0, -1, some); thrown(env, "negative"); \
    a = J->New##Name##Array(env, 0); p = J->Get##Name##ArrayElements(env, a, &copied); NUMBER(p != NULL); NUMBER(copied); \
    J->Release##Name##ArrayElements(env, a, p, 0); J->Get##Name##ArrayRegion(env, a, 0, 0, NULL); }
    PRIMITIVES(X)
#undef X
    J->NewIntArray(env, -1); thrown(env, "negative size");
    jobjectArray a = J->NewObjectArray(env, 3, J->FindClass(env, "java/lang/String"), J->NewStringUTF(env, "same"));
    J->SetObjectArrayElement(env, a, 1, NULL);
    NUMBER(J->GetArrayLength(env, a)); OBJECT(a); OBJECT(J->GetObjectArrayElement(env, a, 2));
    J->GetObjectArrayElement(env, a, 3); thrown(env, "index");
    J->SetObjectArrayElement(env, a, 0, self); thrown(env, "store");
    J->SetObjectArrayElement(env, J->NewObjectArray(env, 1, J->FindClass(env, "[I"), NULL), 0, a); thrown(env, "nested store");
}

NATIVE(jstring, strings)(JNIEnv *env, jclass self, jstring s) {
    jboolean copied;
    jsize n = J->GetStringLength(env, s);
    const char *utf = J->GetStringUTFChars(env, s, &copied);
    printf("%d chars, %d bytes, copied %d:", n, J->GetStringUTFLength(env, s), copied);
    for (const char *c = utf; *c; c++) printf(" %02x", *c & 0xff);
    say("%s", "");
    OBJECT(J->NewStringUTF(env, utf));
    J->ReleaseStringUTFChars(env, s, utf);
#ifdef JNI_VERSION_24
    NUMBER(J->GetStringUTFLengthAsLong(env, s));
#endif
    const jchar *chars = J->GetStringChars(env, s, NULL);
    jstring again = J->NewString(env, chars, n);
    J->ReleaseStringChars(env, s, chars);
    chars = J->GetStringCritical(env, s, NULL);
    jchar last = n ? chars[n - 1] : 0;
    J->ReleaseStringCritical(env, s, chars);
    NUMBER(last);
    if (n > 2) {
        jchar two[2]; char bytes[8] = "#######";
        J->GetStringRegion(env, s, 1, 2, two); J->GetStringUTFRegion(env, s, 1, 2, bytes);
        say("%x %x %zu", two[0], two[1], strlen(bytes));
    }
    J->GetStringRegion(env, s, n, 1, &last); thrown(env, "region");
    OBJECT(J->NewStringUTF(env, NULL));
    return again;
}

NATIVE(void, classes)(JNIEnv *env, jclass self, jobject loader, jbyteArray file) {
    say("%x", J->GetVersion(env));
    const char *names[] = {"java/lang/String", "[[I", "[LFunctions;", "Ljava/lang/Integer;", "java/lang/Runnable", "java/lang/Object", "Functions$Lazy"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        jclass c = J->FindClass(env, names[i]);
        OBJECT(c); OBJECT(J->GetSuperclass(env, c)); OBJECT(J->GetModule(env, c));
        say("%d %d %d", J->IsAssignableFrom(env, c, J->FindClass(env, "java/io/Serializable")), J->IsInstanceOf(env, self, c), J->IsInstanceOf(env, NULL, c));
    }
    J->FindClass(env, "no/Such"); thrown(env, "missing");
    J->FindClass(env, "java.lang.String"); thrown(env, "dots");
    J->FindClass(env, "Functions$Broken"); thrown(env, "initializer");
    jbyte *bytes = J->GetByteArrayElements(env, file, NULL);
    OBJECT(J->DefineClass(env, "Functions$Lazy", loader, bytes, J->GetArrayLength(env, file)));
    J->DefineClass(env, NULL, loader, bytes, 20); thrown(env, "truncated");
    J->ReleaseByteArrayElements(env, file, bytes, JNI_ABORT);
#ifdef JNI_VERSION_21
    NUMBER(J->IsVirtualThread(env, self));
#endif
}

static void collect(JNIEnv *env) {
    jclass system = J->FindClass(env, "java/lang/System");
    J->CallStaticVoidMethod(env, system, J->GetStaticMethodID(env, system, "gc", "()V"));
}

static jobject global;
static jweak strong, lost;

NATIVE(void, keep)(JNIEnv *env, jclass self) {
    jobject local = J->NewStringUTF(env, "kept");
    global = J->NewGlobalRef(env, local);
    strong = J->NewWeakGlobalRef(env, local);
    lost = J->NewWeakGlobalRef(env, J->NewIntArray(env, 100));
    say("%d %d %d %d", J->GetObjectRefType(env, local), J->GetObjectRefType(env, global), J->GetObjectRefType(env, strong), J->GetObjectRefType(env, NULL));
    say("%d %d", J->NewGlobalRef(env, NULL) == NULL, J->NewLocalRef(env, NULL) == NULL);
}

NATIVE(jboolean, isLost)(JNIEnv *env, jclass self) { return J->IsSameObject(env, lost, NULL); }

NATIVE(jobject, references)(JNIEnv *env, jclass self) {
    say("%d %d", J->IsSameObject(env, global, strong), J->NewLocalRef(env, lost) == NULL);
    J->DeleteWeakGlobalRef(env, lost);
    say("%d %d", J->EnsureLocalCapacity(env, 1000), J->EnsureLocalCapacity(env, -1));
    jobject many[1000];
    for (int i = 0; i < 1000; i++) many[i] = J->NewLongArray(env, i);
    NUMBER(J->PushLocalFrame(env, 4));
    for (int i = 0; i < 1000; i += 2) J->DeleteLocalRef(env, many[i]);
    jobject inner = J->NewStringUTF(env, "inner");
    collect(env);
    inner = J->PopLocalFrame(env, inner);
    long sum = 0;
    for (int i = 0; i < 500; i++) J->NewStringUTF(env, "filler");
    collect(env);
    for (int i = 1; i < 1000; i += 2) sum += J->GetArrayLength(env, many[i]);
    NUMBER(sum); OBJECT(inner);
    /* These would not fit in the heap together. */
    for (int i = 0; i < 300; i++) J->DeleteLocalRef(env, J->NewByteArray(env, 1 << 20));
    jobject result = J->NewLocalRef(env, global);
    J->DeleteGlobalRef(env, global);
    J->PushLocalFrame(env, 1); /* and left open */
    return result;
}

NATIVE(jint, exceptions)(JNIEnv *env, jclass self, jthrowable given, jobject failing) {
    jclass state = J->FindClass(env, "java/lang/IllegalStateException");
    NUMBER(J->ThrowNew(env, state, "caf\xc3\xa9")); thrown(env, "new");
    J->ThrowNew(env, state, NULL); thrown(env, "no message");
    jmethodID run = J->GetMethodID(env, J->GetObjectClass(env, failing), "run", "()V");
    J->CallVoidMethod(env, failing, run); thrown(env, "from Java");
    J->CallVoidMethod(env, failing, run);
    J->ExceptionDescribe(env);
    NUMBER(J->ExceptionCheck(env));
    NUMBER(J->Throw(env, given));
    return 7;
}

NATIVE(void, monitors)(JNIEnv *env, jclass self, jobject o) {
    jclass thread = J->FindClass(env, "java/lang/Thread");
    jmethodID holds = J->GetStaticMethodID(env, thread, "holdsLock", "(Ljava/lang/Object;)Z");
    NUMBER(J->CallStaticBooleanMethod(env, thread, holds, self));
    NUMBER(J->MonitorEnter(env, o)); J->MonitorEnter(env, o); NUMBER(J->MonitorExit(env, o));
    NUMBER(J->CallStaticBooleanMethod(env, thread, holds, o));
    J->MonitorExit(env, o);
    NUMBER(J->CallStaticBooleanMethod(env, thread, holds, o));
    NUMBER(J->MonitorExit(env, o));
    NUMBER(J->ExceptionCheck(env));
    J->ExceptionClear(env);
}

NATIVE(jobject, buffers)(JNIEnv *env, jclass self, jobject direct, jobject onHeap) {
    static char memory[] = "from C";
    strcpy(J->GetDirectBufferAddress(env, direct), "hi");
    say("%ld %ld %d", (long) J->GetDirectBufferCapacity(env, direct), (long) J->GetDirectBufferCapacity(env, onHeap), J->GetDirectBufferAddress(env, onHeap) == NULL);
    return J->NewDirectByteBuffer(env, memory, 6);
}

NATIVE(void, many)(JNIEnv *env, jobject self, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d, jobject o,
        jfloat f2, jdouble d2, jfloat f3, jdouble d3, jfloat f4, jdouble d4, jfloat f5, jdouble d5, jint i2, jlong j2) {
    say("%d %d %d %d %d %ld %g %g %g %g %g %g %g %g %g %g %d %ld", z, b, c, s, i, (long) j, f, d, f2, d2, f3, d3, f4, d4, f5, d5, i2, (long) j2);
    OBJECT(o);
    NUMBER(J->IsInstanceOf(env, self, J->FindClass(env, "Functions")));
}

/* The casts leave the upper bits of the register as they were. */
NATIVE(jboolean, asBoolean)(JNIEnv *env, jclass self, jlong v) { return (jboolean) v; }
NATIVE(jbyte, asByte)(JNIEnv *env, jclass self, jlong v) { return (jbyte) v; }
NATIVE(jchar, asChar)(JNIEnv *env, jclass self, jlong v) { return (jchar) v; }
NATIVE(jshort, asShort)(JNIEnv *env, jclass self, jlong v) { return (jshort) v; }
NATIVE(jint, asInt)(JNIEnv *env, jclass self, jlong v) { return (jint) v; }
NATIVE(jfloat, asFloat)(JNIEnv *env, jclass self, jlong v) { return (jfloat) v; }
NATIVE(jdouble, asDouble)(JNIEnv *env, jclass self, jlong v) { return (jdouble) v; }

NATIVE(jint, over__I)(JNIEnv *env, jclass self, jint v) { return 1; }
NATIVE(jint, over___3_3Ljava_lang_String_2J)(JNIEnv *env, jclass self, jobject a, jlong v) { return 2; }
NATIVE(jint, over__)(JNIEnv *env, jclass self) { return 3; }
JNIEXPORT jint JNICALL Java_Functions_00024Lazy_caf_000e9_1au_1lait(JNIEnv *env, jclass self) { return 4; }

static jint first(JNIEnv *env, jclass self) { return 10; }
static jint second(JNIEnv *env, jclass self) { return 20; }

NATIVE(void, rebind)(JNIEnv *env, jclass self, jclass c, jint step) {
    JNINativeMethod methods[] = {{"bound", "()I", second}, {"bound", "()J", second}, {"toString", "()Ljava/lang/String;", second}};
    if (step == 3) {
        NUMBER(J->UnregisterNatives(env, c));
        return;
    }
    NUMBER(J->RegisterNatives(env, c, &methods[step], 1));
    thrown(env, "registered");
}

NATIVE(jint, recurse)(JNIEnv *env, jclass self, jint depth) {
    return J->CallStaticIntMethod(env, self, J->GetStaticMethodID(env, self, "descend", "(I)I"), depth + 1);
}

NATIVE(void, fatal)(JNIEnv *env, jclass self) { J->FatalError(env, "on purpose"); }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    JavaVM *same;
    NUMBER((*vm)->GetEnv(vm, (void **) &env, 0x7f0000));
    NUMBER((*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8));
    J->GetJavaVM(env, &same);
    NUMBER(same == vm);
    JNINativeMethod method = {"bound", "()I", first};
    J->RegisterNatives(env, J->FindClass(env, "Functions$Registered"), &method, 1);
    return JNI_VERSION_1_8;
}
