package shop;

import java.io.*;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.*;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A small library with one of each thing that bindings have to cope with. */
public class Shop {
    public static final int LIMIT = 3;
    public static final String NAME = "caf\u00e9\n";
    public static final double UNKNOWN = Double.NaN;
    public static String motto;
    public Integer floor;

    public enum Size implements Priced {
        SMALL, LARGE { @Override public BigDecimal price() { return BigDecimal.TEN; } };

        @Override public BigDecimal price() { return BigDecimal.ONE; }
    }

    public interface Priced { BigDecimal price(); }

    public record Item(String name, BigDecimal price, Size size) implements Priced {}

    public interface Listener<T> {
        void added(T item, String note);
        boolean wants(Size size);
        default String name() { return "unnamed"; }
    }

    static class Base<T> {
        private T kept;
        public void keep(T value) { kept = value; }
        public T kept() { return kept; }
    }

    public static class Tags extends Base<List<Long>> {
        public long first() { return kept().get(0); }
    }

    public static class Box<T> extends Base<T> {
        public static <E> Box<E> of(E value) { Box<E> box = new Box<>(); box.keep(value); return box; }
        public static <K> Map<K, Integer> count(List<K> keys) { return Map.of(keys.get(0), keys.size()); }
        public Box<List<T>> listed() { return of(List.of(kept())); }
        public boolean test(Predicate<? super T> predicate) { return predicate.test(kept()); }
    }

    private final List<Item> items = new ArrayList<>();
    private Listener<Item> listener;

    public Shop() {}
    public Shop(Listener<Item> listener) { this.listener = listener; }

    public static int sum(int a, int b) { return a + b; }
    public static String show(Object value) { return value.getClass().getSimpleName(); }
    public static BigDecimal total(Priced... all) { return Stream.of(all).map(Priced::price).reduce(BigDecimal.ZERO, BigDecimal::add); }

    public void add(Item item) {
        items.add(item);
        if (listener != null && listener.wants(item.size())) listener.added(item, null);
    }
    public void add(String name, long cents) { add(new Item(name, BigDecimal.valueOf(cents, 2), Size.SMALL)); }
    public int size() { return items.size(); }
    public String listenerName() { return listener == null ? null : listener.name(); }
    public boolean isNull(String text) { return text == null; }
    public Optional<Item> find(String name) { return items.stream().filter(item -> item.name().equals(name)).findAny(); }
    public Stream<Item> items() { return items.stream(); }
    public Priced cheapest() { return items.get(0); }
    public Instant later(Instant time, java.time.Duration by) { return time.plus(by); }
    public void export(OutputStream out) throws IOException { out.write(items.toString().getBytes()); }
    public int readByte(int type, int ctx, int len) { return type + ctx + len; }
}
