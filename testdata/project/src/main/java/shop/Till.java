package shop;

import java.util.List;

public class Till {
    /** Final, so that Mockito has to redefine it. */
    public static final class Prices {
        public int of(String item) { throw new IllegalStateException("no database"); }
    }

    private final Prices prices;

    public Till(Prices prices) { this.prices = prices; }

    public int total(List<String> items) {
        if (items.isEmpty()) throw new IllegalArgumentException("nothing to pay");
        return items.stream().mapToInt(prices::of).sum();
    }
}
