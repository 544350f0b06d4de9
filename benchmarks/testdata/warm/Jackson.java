import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.*;
import java.util.concurrent.Callable;

/** Writes a timetable as JSON, and reads it back as objects and as a tree. */
public class Jackson implements Callable<Object> {
    public enum Mode { BUS, TRAM, FERRY }

    public static class Stop {
        public String name;
        public double latitude, longitude;
        public int[] minutes;
    }

    public static class Route {
        public long id;
        public Mode mode;
        public List<Stop> stops = new ArrayList<>();
        public Map<String, Boolean> days = new TreeMap<>(Map.of("weekday", true, "sunday", false));
    }

    private final ObjectMapper mapper = new ObjectMapper();
    private final Route[] routes = new Route[300];

    public Jackson() {
        var random = new Random(2);
        for (int i = 0; i < routes.length; i++) {
            var route = routes[i] = new Route();
            route.id = random.nextLong() >>> 16;
            route.mode = Mode.values()[i % 3];
            while (route.stops.size() < 15) {
                var stop = new Stop();
                stop.name = "Quai \"n° " + random.nextInt(900) + '"';
                stop.latitude = random.nextInt(9_000_000) / 1e5;
                stop.longitude = random.nextInt(9_000_000) / 1e5;
                stop.minutes = random.ints(8, 0, 1440).sorted().toArray();
                route.stops.add(stop);
            }
        }
    }

    public Object call() throws Exception {
        byte[] json = mapper.writeValueAsBytes(routes);
        return mapper.readTree(mapper.writeValueAsString(mapper.readValue(json, Route[].class))).toPrettyString().hashCode();
    }
}
