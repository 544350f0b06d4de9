package shop;

import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TillTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void addsUp(int price) {
        Till.Prices prices = mock();
        when(prices.of("tea")).thenReturn(price);
        assertEquals(2 * price, new Till(prices).total(List.of("tea", "tea")));
        verify(prices, times(2)).of("tea");
    }

    @Test
    void runsOnGojvm() { assertEquals("gojvm", System.getProperty("java.vm.vendor")); }
}
