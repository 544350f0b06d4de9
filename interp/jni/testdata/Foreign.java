import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.*;

/** Downcalls and upcalls of the foreign linker, with libc and foreign.c. */
public class Foreign {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.global();
    static final SymbolLookup LOOKUP = SymbolLookup.libraryLookup(Path.of(System.getProperty("java.library.path"), "libforeign.so"), ARENA).or(LINKER.defaultLookup());
    static final MemoryLayout PAIR = MemoryLayout.structLayout(JAVA_LONG, JAVA_DOUBLE), LONGS = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG),
        FLOATS = MemoryLayout.structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT), BIG = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(6, JAVA_LONG));

    static MethodHandle down(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LOOKUP.findOrThrow(name), type, options);
    }

    static MemorySegment up(String name, FunctionDescriptor type, Arena arena) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(Foreign.class, name, type.toMethodType()), type, arena);
    }

    static void show(Object struct) { System.out.println(Arrays.toString(((MemorySegment) struct).toArray(JAVA_INT))); }

    static int compare(MemorySegment a, MemorySegment b) {
        System.gc();
        return a.get(JAVA_INT, 0) - b.get(JAVA_INT, 0);
    }

    static float many(long a, long b, long c, long d, long e, long f, long g, long h, int i, short j,
            double k, double l, double m, double n, double o, double p, double q, double r, float s, double t) {
        System.out.println(List.of(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t));
        return 0.25f;
    }

    static MemorySegment bump(MemorySegment struct) {
        MemorySegment copy = ARENA.allocate(struct.byteSize(), 8).copyFrom(struct);
        for (long at = 0; at < copy.byteSize(); at += 4) copy.set(JAVA_INT, at, copy.get(JAVA_INT, at) + (int) at + 1);
        return copy;
    }

    static final Set<Thread> SEEN = new HashSet<>();

    static void visit() { SEEN.add(Thread.currentThread()); }

    public static void main(String[] args) throws Throwable {
        MethodHandle strlen = down("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
        MemorySegment text = ARENA.allocateFrom("héllo"), buffer = ARENA.allocate(100);
        down("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, JAVA_LONG), Linker.Option.firstVariadicArg(3))
            .invoke(buffer, 100L, ARENA.allocateFrom("%d %.2f %ld"), -1, 2.5, 3L << 40);
        System.out.println(strlen.invoke(text) + " " + buffer.getString(0) + " " + down("powf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT)).invoke(2f, 0.5f)
            + " " + down("narrow", FunctionDescriptor.of(JAVA_BYTE, JAVA_INT)).invoke(0x1ff) + " " + LOOKUP.find("absent"));

        MemorySegment pair = ARENA.allocateFrom(JAVA_LONG, 3, Double.doubleToLongBits(4.5)), floats = ARENA.allocateFrom(JAVA_FLOAT, 1, 2, 3, 4),
            big = ARENA.allocateFrom(JAVA_LONG, 1, 2, 3, 4, 5, 6);
        show(down("swap", FunctionDescriptor.of(PAIR, PAIR)).invoke(ARENA, pair));
        show(down("reverse", FunctionDescriptor.of(FLOATS, FLOATS)).invoke(ARENA, floats));
        show(down("grow", FunctionDescriptor.of(BIG, BIG, JAVA_BYTE)).invoke(ARENA, big, (byte) -7));
        for (Object[] each : new Object[][] {{"callPair", PAIR, pair}, {"callLongs", LONGS, pair}, {"callFloats", FLOATS, floats}, {"callBig", BIG, big}}) {
            MemoryLayout struct = (MemoryLayout) each[1];
            show(down((String) each[0], FunctionDescriptor.of(struct, ADDRESS, struct)).invoke(ARENA, up("bump", FunctionDescriptor.of(struct, struct), ARENA), each[2]));
        }

        MemoryLayout[] many = new MemoryLayout[20];
        Arrays.fill(many, 0, 8, JAVA_LONG);
        Arrays.fill(many, 10, 20, JAVA_DOUBLE);
        many[8] = JAVA_INT; many[9] = JAVA_SHORT; many[18] = JAVA_FLOAT;
        System.out.println(down("sum", FunctionDescriptor.of(JAVA_DOUBLE, many)).invoke(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, -9, (short) -10, .5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5f, 9.5));
        System.out.println(down("callMany", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS)).invoke(up("many", FunctionDescriptor.of(JAVA_FLOAT, many), ARENA)));

        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        down("fail", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno")).invoke(state, 42);
        int[] onHeap = new int[6];
        down("fill", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), Linker.Option.critical(true)).invoke(MemorySegment.ofArray(onHeap).asSlice(4), 4);
        System.out.println(state.get(JAVA_INT, 0) + " " + Arrays.toString(onHeap));

        try (Arena arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocateFrom(JAVA_INT, 5, 3, 9, 1);
            AddressLayout pointer = ADDRESS.withTargetLayout(JAVA_INT);
            down("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS)).invoke(values, 4L, 4L, up("compare", FunctionDescriptor.of(JAVA_INT, pointer, pointer), arena));
            show(values);
            for (int i = 0; i < 3000; i++) up("visit", FunctionDescriptor.ofVoid(), arena);
        }
        down("onThread", FunctionDescriptor.ofVoid(ADDRESS)).invoke(up("visit", FunctionDescriptor.ofVoid(), ARENA));
        SEEN.forEach(t -> System.out.println(t.isDaemon() + " " + t.getState()));

        try (ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
            Callable<Long> task = () -> {
                try {
                    return (long) strlen.invokeExact(text);
                } catch (Throwable e) {
                    throw new ExecutionException(e);
                }
            };
            long total = 0;
            for (Future<Long> each : virtual.invokeAll(Collections.nCopies(20_000, task))) total += each.get();
            System.out.println(total);
        }
    }
}
