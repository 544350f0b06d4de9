import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.collect.*;
import com.google.common.hash.Hashing;
import java.util.Random;
import java.util.concurrent.Callable;

/** Indexes paths with Guava's cache, collections and hashes. */
public class Guava implements Callable<Object> {
    public Object call() {
        var random = new Random(1);
        var segments = CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(500)
            .build(CacheLoader.from((String path) -> Splitter.on('/').omitEmptyStrings().splitToList(path)));
        Multiset<String> counts = HashMultiset.create();
        Multimap<String, Integer> visits = TreeMultimap.create();
        RangeSet<Integer> busy = TreeRangeSet.create();
        for (int i = 0; i < 20_000; i++) {
            var path = segments.getUnchecked("/shop/" + random.nextInt(30) + "/item" + random.nextInt(40));
            counts.addAll(path);
            visits.put(Iterables.getLast(path), random.nextInt(200));
            int at = random.nextInt(100_000);
            busy.add(Range.closedOpen(at, at + 5));
        }
        var digest = Hashing.murmur3_128().newHasher();
        ImmutableSortedMultiset.copyOf(counts).forEachEntry((name, count) -> digest.putUnencodedChars(name).putInt(count));
        ImmutableListMultimap.copyOf(visits).inverse().forEach((minute, name) -> digest.putInt(minute).putUnencodedChars(name));
        return digest.putInt(busy.asRanges().size()).hash();
    }
}
