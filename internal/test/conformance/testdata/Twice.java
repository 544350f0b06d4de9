import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;

/** Calls each static method of Odd twice, since a failure to link is remembered. */
public class Twice {
    private static void hidden() {}

    static Object fail(MethodHandles.Lookup lookup, String name, Class<?> type) {
        throw new LinkageError(null, new ArithmeticException());
    }

    public static void main(String[] args) throws Exception {
        Method[] methods = Class.forName("Odd").getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method method : methods) {
            for (int i = 0; i < 2 && Modifier.isStatic(method.getModifiers()); i++) {
                try {
                    System.out.println(method.getName() + " " + method.invoke(null));
                } catch (InvocationTargetException e) {
                    System.out.println(method.getName() + " " + e.getCause() + " " + e.getCause().getCause());
                }
            }
        }
    }
}
