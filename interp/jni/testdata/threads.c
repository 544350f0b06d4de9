/* How threads of Java and of C meet. Threads.java drives it. */
#define _GNU_SOURCE
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define J (*env)
#define NATIVE(type, name) JNIEXPORT type JNICALL Java_Threads_##name
#define say(...) (printf(__VA_ARGS__), putchar('\n'), fflush(stdout))

static JavaVM *vm;
static __thread int calls;
static __thread JNIEnv *firstEnv;
static pthread_key_t key;
static int destructors;

/* Libraries detach like this, and may run Java code on the way. */
static void threadEnds(void *unused) {
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6) == JNI_OK) (*vm)->DetachCurrentThread(vm);
    __atomic_add_fetch(&destructors, 1, __ATOMIC_SEQ_CST);
}

static void atExit(void) { printf("exit handler, not flushed\n"); }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *given, void *reserved) {
    vm = given;
    pthread_key_create(&key, threadEnds);
    atexit(atExit);
    return JNI_VERSION_1_6;
}

NATIVE(jint, count)(JNIEnv *env, jclass self) {
    if (!firstEnv) firstEnv = env;
    pthread_setspecific(key, &key);
    return firstEnv == env ? ++calls : -1;
}

NATIVE(jint, destructors)(JNIEnv *env, jclass self) { return __atomic_load_n(&destructors, __ATOMIC_SEQ_CST); }

NATIVE(jint, detach)(JNIEnv *env, jclass self) { return (*vm)->DetachCurrentThread(vm); }

NATIVE(void, block)(JNIEnv *env, jclass self, jbyteArray a) {
    *(jbyte *) J->GetPrimitiveArrayCritical(env, a, NULL) = 1;
    J->ReleasePrimitiveArrayCritical(env, a, NULL, 0);
    for (;;) pause();
}

struct job { jobject task, group; char *name; jboolean daemon; };

static void *work(void *given) {
    struct job *job = given;
    JNIEnv *env, *again;
    say("before: %d", (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6));
    JavaVMAttachArgs args = {JNI_VERSION_1_6, job->name, job->group};
    jint status = job->daemon ? (*vm)->AttachCurrentThreadAsDaemon(vm, (void **) &env, &args) : (*vm)->AttachCurrentThread(vm, (void **) &env, job->name ? &args : NULL);
    (*vm)->AttachCurrentThread(vm, (void **) &again, NULL);
    say("attached: %d %d %d", status, env == again, J->FindClass(env, "Threads") != NULL);
    jmethodID run = J->GetMethodID(env, J->GetObjectClass(env, job->task), "run", "()V");
    for (int i = 0; i < 2; i++) J->CallVoidMethod(env, job->task, run);
    jclass threads = J->FindClass(env, "Threads");
    say("deep: %d", J->CallStaticIntMethod(env, threads, J->GetStaticMethodID(env, threads, "descend", "(I)I"), 100));
    J->MonitorEnter(env, job->task);
    if (job->daemon) return NULL; /* threadEnds detaches it */
    say("detached: %d", (*vm)->DetachCurrentThread(vm));
    say("after: %d", (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6));
    return NULL;
}

NATIVE(void, onThreadOfC)(JNIEnv *env, jclass self, jobject task, jobject group, jboolean daemon) {
    struct job job = {J->NewGlobalRef(env, task), J->NewGlobalRef(env, group), group ? "worker" : NULL, daemon};
    pthread_t thread;
    pthread_create(&thread, NULL, work, &job);
    pthread_join(thread, NULL);
}

static void *hammer(void *task) {
    JNIEnv *env;
    for (int round = 0; round < 10; round++) {
        (*vm)->AttachCurrentThread(vm, (void **) &env, NULL);
        jmethodID run = J->GetMethodID(env, J->GetObjectClass(env, task), "run", "()V");
        for (int i = 0; i < 50; i++) {
            J->MonitorEnter(env, task);
            J->CallVoidMethod(env, task, run);
            J->MonitorExit(env, task);
        }
        (*vm)->DetachCurrentThread(vm);
    }
    return NULL;
}

NATIVE(void, onManyThreadsOfC)(JNIEnv *env, jclass self, jobject task) {
    pthread_t threads[8];
    task = J->NewGlobalRef(env, task);
    for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, hammer, task);
    for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
}

NATIVE(void, call)(JNIEnv *env, jclass self, jobject task) {
    J->CallVoidMethod(env, task, J->GetMethodID(env, J->GetObjectClass(env, task), "run", "()V"));
    say("the callback returned");
}

NATIVE(void, pipe)(JNIEnv *env, jclass self, jobject in, jobject out) {
    int ends[2];
    jfieldID fd = J->GetFieldID(env, J->GetObjectClass(env, in), "fd", "I");
    if (pipe(ends)) return;
    J->SetIntField(env, in, fd, ends[0]);
    J->SetIntField(env, out, fd, ends[1]);
}

NATIVE(jint, recurse)(JNIEnv *env, jclass self, jint left) {
    volatile char frame[2000] = {1}; /* together, more than Go supposes an unknown stack to have */
    return J->CallStaticIntMethod(env, self, J->GetStaticMethodID(env, self, "descend", "(I)I"), left - 1) + frame[0];
}
