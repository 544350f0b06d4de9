/* A library that belongs to a loader other than the system's. Loaders.java drives it. */
#include <jni.h>
#include <stdio.h>

static int loads;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6);
    loads++;
#ifdef TOO_NEW
    return 0x7f0000;
#endif
    jclass plugin = (*env)->FindClass(env, "Plugin");
    (*env)->SetStaticIntField(env, plugin, (*env)->GetStaticFieldID(env, plugin, "loads", "I"), loads);
    return JNI_VERSION_1_6;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6);
    jclass loaders = (*env)->FindClass(env, "Loaders");
    (*env)->SetStaticBooleanField(env, loaders, (*env)->GetStaticFieldID(env, loaders, "unloaded", "Z"), JNI_TRUE);
}

JNIEXPORT jclass JNICALL Java_Plugin_own(JNIEnv *env, jclass self) { return (*env)->FindClass(env, "Plugin"); }

JNIEXPORT jint JNICALL Java_Plugin_twice(JNIEnv *env, jclass self, jobject f) {
    jmethodID get = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, f), "getAsInt", "()I");
    return 2 * (*env)->CallIntMethod(env, f, get);
}

JNIEXPORT jint JNICALL Java_Plugin_misuse(JNIEnv *env, jclass self) { return (*env)->CallStaticIntMethod(env, self, NULL); }
