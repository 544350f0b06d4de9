import java.util.concurrent.Callable;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Script;
import org.mozilla.javascript.Scriptable;

/** Finds shortest paths and counts words in JavaScript, which Rhino compiles to classes. */
public class Rhino implements Callable<Object> {
    private final Context context = Context.enter();
    private final Scriptable scope = context.initStandardObjects();
    private final Script script = context.compileString("""
        (function () {
          var towns = [], words = {};
          for (var i = 0; i < 4000; i++) towns.push({name: 'town-' + i.toString(36), roads: [(i * 7 + 1) % 4000, (i * 13 + 5) % 4000, (i + 1) % 4000]});
          towns[0].steps = 0;
          for (var queue = [towns[0]], next = 0; next < queue.length; next++) {
            var from = queue[next];
            from.roads.map(function (to) { return towns[to]; }).forEach(function (town) {
              if (town.steps === undefined) { town.steps = from.steps + 1; queue.push(town); }
            });
          }
          towns.sort(function (a, b) { return a.steps - b.steps || (a.name < b.name ? -1 : 1); }).forEach(function (town) {
            var word = town.name.replace(/[0-9]+/g, '#');
            words[word] = (words[word] || 0) + town.steps;
          });
          return JSON.stringify(words);
        })()""", "towns.js", 1, null);

    public Object call() {
        return script.exec(context, scope).toString().hashCode();
    }
}
