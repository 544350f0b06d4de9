import java.util.concurrent.atomic.AtomicReference;

/** Hides subtrees from a collection that is under way, in every way that compiled code can store a reference. */
public class MovingSubtrees {
    static final class Node {
        Node left, right;
        final int[] value;

        Node(int depth, int value) {
            this.value = new int[] {value};
            if (depth > 0) {
                left = new Node(depth - 1, value * 2);
                right = new Node(depth - 1, value * 2 + 1);
            }
        }

        long sum() { return value[0] + (left == null ? 0 : left.sum() + right.sum()); }
    }

    static final class Mover extends Thread {
        final Node root = new Node(13, 1);
        final Node[] one = {new Node(4, 3)}, other = new Node[1];
        final AtomicReference<Node> atomic = new AtomicReference<>(new Node(4, 5));
        int seed;
        Object garbage;

        Node descend() {
            seed = seed * 1103515245 + 12345;
            Node n = root;
            for (int i = 0; i < 8; i++) n = (seed >> 12 + i & 1) == 0 ? n.left : n.right;
            return n;
        }

        void move() {
            Node a = descend(), b = descend(), taken = a.left;
            a.left = b.right;
            b.right = atomic.getAndSet(taken);
            other[0] = a.right;
            a.right = one[0];
            System.arraycopy(other, 0, one, 0, 1);
            garbage = new long[seed >>> 27];
        }

        @Override public void run() {
            for (int i = 0; i < 250_000; i++) move();
        }
    }

    public static void main(String[] args) throws Exception {
        Mover[] movers = {new Mover(), new Mover()};
        for (Mover m : movers) m.start();
        for (Mover m : movers) {
            m.join();
            System.out.println(m.root.sum() + " " + m.one[0].sum() + " " + m.atomic.get().sum());
        }
    }
}
