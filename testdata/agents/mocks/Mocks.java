import static org.mockito.Mockito.*;

import java.util.*;
import org.mockito.*;

/** What only Mockito's inline mock maker can do. Without -javaagent it attaches to its own process. */
public class Mocks {
    static final class Till {
        int total = 5;

        final int total() { return total; }
        static String currency() { return "EUR"; }
    }

    enum Light { RED; String next() { return "green"; } }

    public static void main(String[] args) {
        Till real = new Till(), mock = mock(Till.class), spy = spy(real);
        when(mock.total()).thenReturn(42);
        System.out.println(real.total() + " " + mock.total() + " " + spy.total() + " " + mock.toString().startsWith("Mock for Till") + " " + (mock.getClass() == Till.class));
        verify(spy).total();
        try {
            verify(mock, times(2)).total();
        } catch (AssertionError e) {
            System.out.println(e);
        }
        try (MockedStatic<Till> statics = mockStatic(Till.class); MockedStatic<UUID> ids = mockStatic(UUID.class)) {
            statics.when(Till::currency).thenReturn("CHF");
            ids.when(UUID::randomUUID).thenReturn(new UUID(0, 1));
            System.out.println(Till.currency() + " " + UUID.randomUUID());
        }
        try (MockedConstruction<Till> made = mockConstruction(Till.class, (till, context) -> when(till.total()).thenReturn(-1))) {
            System.out.println(new Till().total() + " " + made.constructed().size());
        }
        Light light = mock(Light.class);
        List<String> list = spy(new ArrayList<>(List.of("a")));
        doReturn(100).when(list).size();
        System.out.println(Till.currency() + " " + new Till().total() + " " + light.next() + " " + list.size() + list.get(0));
        reset(mock);
        System.out.println("reset " + mock.total());
    }
}
