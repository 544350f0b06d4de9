import java.io.*;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Formats, serializes and digests invoices with the JDK alone. */
public class Archive implements Callable<Object> {
    record Invoice(String customer, LocalDate due, BigDecimal total) implements Serializable {}

    public Object call() throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(IntStream.range(0, 3000)
                .mapToObj(i -> new Invoice("customer " + i % 211, LocalDate.ofEpochDay(19_000 + i % 700), BigDecimal.valueOf(i * 7919L % 100_000, 2)))
                .toArray(Invoice[]::new));
        }
        var invoices = (Invoice[]) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        var digest = MessageDigest.getInstance("SHA-256");
        Arrays.stream(invoices)
            .collect(Collectors.toMap(i -> i.customer() + " " + i.due().getMonth(), Invoice::total, BigDecimal::add, TreeMap::new))
            .forEach((key, total) -> digest.update(String.format(Locale.ROOT, "%-30s %,12.2f%n", key, total).getBytes()));
        return HexFormat.of().formatHex(digest.digest());
    }
}
