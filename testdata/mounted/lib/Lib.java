package lib;

import java.util.function.Supplier;

/** A library class that tests put in several places, and a service provider. */
public class Lib implements Supplier<String> {
    @Override
    public String get() {
        return getClass().getClassLoader().getName();
    }
}
