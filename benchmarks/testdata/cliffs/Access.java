import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.nio.*;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Idioms that reach a field, a method or memory by way of the library. */
class Access {
    static void addTo(Map<String, Cliffs.Idiom> idioms) {
        idioms.put("directBuffer", Access::directBuffer);
        idioms.put("heapBuffer", Access::heapBuffer);
        idioms.put("varHandle", Access::varHandle);
        idioms.put("byteArrayView", Access::byteArrayView);
        idioms.put("methodHandle", Access::methodHandle);
        idioms.put("variableHandle", Access::variableHandle);
        idioms.put("reflectMethod", Access::reflectMethod);
        idioms.put("reflectField", Access::reflectField);
        idioms.put("atomic", Access::atomic);
        idioms.put("reentrantLock", Access::reentrantLock);
        idioms.put("threadLocal", Access::threadLocal);
        idioms.put("weakReference", Access::weakReference);
    }

    static final class Account {
        long balance;

        long plus(int amount) { return Cliffs.mix(balance, amount); }
    }

    static final Account account = new Account();
    static final ByteBuffer direct = ByteBuffer.allocateDirect(4096), heap = ByteBuffer.allocate(4096);
    static final byte[] bytes = new byte[4096];
    static final AtomicLong counter = new AtomicLong();
    static final ReentrantLock lock = new ReentrantLock();
    static final ThreadLocal<Account> local = ThreadLocal.withInitial(() -> account);
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN), BALANCE;
    static final MethodHandle PLUS;
    static final MethodHandle[] handles = new MethodHandle[2];
    static final Method method;
    static final Field field;

    static {
        try {
            BALANCE = MethodHandles.lookup().findVarHandle(Account.class, "balance", long.class);
            PLUS = MethodHandles.lookup().findVirtual(Account.class, "plus", MethodType.methodType(long.class, int.class));
            handles[0] = PLUS.bindTo(account);
            handles[1] = PLUS.bindTo(new Account());
            method = Account.class.getDeclaredMethod("plus", int.class);
            field = Account.class.getDeclaredField("balance");
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    static long directBuffer(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = Cliffs.mix(sum, direct.putLong(i * 8 & 4088, sum + i).getInt(i * 8 & 4088 | 4));
        return sum;
    }

    static long heapBuffer(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = Cliffs.mix(sum, heap.clear().putInt(i).putShort((short) sum).flip().getInt());
        return sum;
    }

    static long varHandle(int n) {
        account.balance = 0;
        for (int i = 0; i < n; i++) BALANCE.setRelease(account, Cliffs.mix((long) BALANCE.getAcquire(account), i));
        return account.balance;
    }

    static long byteArrayView(int n) {
        LONGS.set(bytes, 0, 1L);
        for (int i = 0; i < n; i++) LONGS.set(bytes, i * 8 + 8 & 4088, Cliffs.mix((long) LONGS.get(bytes, i * 8 & 4088), i));
        return (long) LONGS.get(bytes, n * 8 & 4088);
    }

    static long methodHandle(int n) throws Throwable {
        account.balance = 0;
        for (int i = 0; i < n; i++) account.balance = (long) PLUS.invokeExact(account, i);
        return account.balance;
    }

    static long variableHandle(int n) throws Throwable {
        account.balance = 0;
        for (int i = 0; i < n; i++) account.balance += (long) handles[i & 1].invokeExact(i);
        return account.balance;
    }

    static long reflectMethod(int n) throws Exception {
        account.balance = 0;
        for (int i = 0; i < n; i++) account.balance = (Long) method.invoke(account, i);
        return account.balance;
    }

    static long reflectField(int n) throws Exception {
        account.balance = 0;
        for (int i = 0; i < n; i++) field.setLong(account, Cliffs.mix(field.getLong(account), i));
        return account.balance;
    }

    static long atomic(int n) {
        counter.set(0);
        for (int i = 0; i < n; i++) counter.compareAndSet(counter.incrementAndGet(), i);
        return counter.get();
    }

    static long reentrantLock(int n) {
        account.balance = 0;
        for (int i = 0; i < n; i++) {
            lock.lock();
            try {
                account.balance = account.plus(i);
            } finally {
                lock.unlock();
            }
        }
        return account.balance;
    }

    static long threadLocal(int n) {
        account.balance = 0;
        for (int i = 0; i < n; i++) account.balance = local.get().plus(i);
        return account.balance;
    }

    @SuppressWarnings("unchecked")
    static final WeakReference<Account>[] references = (WeakReference<Account>[]) new WeakReference<?>[64];

    /** One reference is made for every 16 that are read. */
    static long weakReference(int n) {
        account.balance = 0;
        for (int i = 0; i < n; i++) {
            if (i % 16 == 0) references[i >> 4 & 63] = new WeakReference<>(account);
            account.balance = references[i >> 4 & 63].get().plus(i);
        }
        return account.balance;
    }
}
