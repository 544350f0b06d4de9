#include <jni.h>
#include <pthread.h>

JNIEXPORT jint JNICALL Java_Crossings_empty(JNIEnv *env, jclass self, jint i) { return i + 1; }

JNIEXPORT jint JNICALL Java_Crossings_callBack(JNIEnv *env, jclass self, jint times) {
    jmethodID next = (*env)->GetStaticMethodID(env, self, "next", "(I)I");
    jint i = 0;
    while (i < times) i = (*env)->CallStaticIntMethod(env, self, next, i);
    return i;
}

static JavaVM *vm;

static void *work(void *times) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **) &env, NULL);
    *(jint *) times = Java_Crossings_callBack(env, (*env)->FindClass(env, "Crossings"), *(jint *) times);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

JNIEXPORT jint JNICALL Java_Crossings_callBackFromNewThread(JNIEnv *env, jclass self, jint times) {
    pthread_t thread;
    (*env)->GetJavaVM(env, &vm);
    pthread_create(&thread, NULL, work, &times);
    pthread_join(thread, NULL);
    return times;
}
