import static net.bytebuddy.jar.asm.Opcodes.*;

import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.function.UnaryOperator;
import net.bytebuddy.jar.asm.*;

/** Weaves the JDK where a VM is most likely to cut corners: natives, intrinsics, and every class at once. */
public class Weaver {
    static Instrumentation inst;

    public static void premain(String options, Instrumentation given) { inst = given; }

    /** With a null name it rewrites every class. The constant pool is always made anew. */
    static ClassFileTransformer add(String className, boolean undoable, UnaryOperator<ClassVisitor> edit) {
        ClassFileTransformer transformer = new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                if (className == null ? old == null : !className.equals(name)) return null;
                ClassWriter writer = new ClassWriter(0);
                new ClassReader(bytes).accept(edit.apply(writer), 0);
                return writer.toByteArray();
            }
        };
        inst.addTransformer(transformer, undoable);
        return transformer;
    }

    /** Makes Adler32's native update(II)I add 1000 to its result. */
    static UnaryOperator<ClassVisitor> wrap(String name, String prefix) {
        return next -> new ClassVisitor(ASM9, next) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
                if (!method.equals(name) || !type.equals("(II)I")) return super.visitMethod(access, method, type, signature, thrown);
                super.visitMethod(access, prefix + name, type, null, null).visitEnd();
                MethodVisitor code = super.visitMethod(access & ~ACC_NATIVE, name, type, null, null);
                code.visitVarInsn(ILOAD, 0);
                code.visitVarInsn(ILOAD, 1);
                code.visitMethodInsn(INVOKESTATIC, "java/util/zip/Adler32", prefix + name, type, false);
                code.visitIntInsn(SIPUSH, 1000);
                code.visitInsn(IADD);
                code.visitInsn(IRETURN);
                code.visitMaxs(2, 2);
                return null;
            }
        };
    }

    static ClassVisitor alwaysSeven(ClassVisitor next) {
        return new ClassVisitor(ASM9, next) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                if (!(name + type).equals("max(JJ)J")) return super.visitMethod(access, name, type, signature, thrown);
                MethodVisitor code = super.visitMethod(access, name, type, signature, thrown);
                code.visitIntInsn(BIPUSH, 7);
                code.visitInsn(I2L);
                code.visitInsn(LRETURN);
                code.visitMaxs(2, 4);
                return null;
            }
        };
    }

    static long max() { return StrictMath.max(1L, 2L); }

    public static void main(String[] args) throws Exception {
        inst.setNativeMethodPrefix(add("java/util/zip/Adler32", false, wrap("update", "$a$")), "$a$");
        inst.setNativeMethodPrefix(add("java/util/zip/Adler32", false, wrap("$a$update", "$b$")), "$b$");
        java.util.zip.Checksum sum = new java.util.zip.Adler32();
        sum.update(1);
        System.out.println("wrapped twice: " + sum.getValue());

        System.out.print(max());
        ClassFileTransformer seven = add("java/lang/StrictMath", true, Weaver::alwaysSeven);
        inst.retransformClasses(StrictMath.class);
        System.out.print(max());
        inst.removeTransformer(seven);
        inst.retransformClasses(StrictMath.class);
        System.out.println(max());

        Class<?>[] all = Arrays.stream(inst.getAllLoadedClasses()).filter(inst::isModifiableClass).toArray(Class<?>[]::new);
        ClassFileTransformer everything = add(null, true, next -> next);
        for (int round = 0; round < 2; round++) {
            inst.retransformClasses(all);
            System.out.println(String.format("still %s", new TreeMap<>(Map.of("running", all.length > 300))) + " " + Runnable.class.getAnnotations()[0]);
            inst.removeTransformer(everything);
        }
    }
}
