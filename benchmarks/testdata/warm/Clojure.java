import clojure.lang.IFn;
import java.util.concurrent.Callable;

/** Plays the game of life on persistent sets and lazy sequences. */
public class Clojure implements Callable<Object> {
    private final IFn life = (IFn) clojure.java.api.Clojure.var("clojure.core", "load-string").invoke("""
        (letfn [(around [[x y]] (for [dx [-1 0 1] dy [-1 0 1] :when (not= 0 dx dy)] [(+ x dx) (+ y dy)]))
                (step [cells] (set (for [[cell n] (frequencies (mapcat around cells))
                                         :when (or (= n 3) (and (= n 2) (cells cell)))] cell)))]
          (fn [] (hash (sort (nth (iterate step #{[1 0] [2 0] [0 1] [1 1] [1 2]}) 120)))))""");

    public Object call() {
        return life.invoke();
    }
}
