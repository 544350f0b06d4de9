/** Dynamic programming over two-dimensional int arrays: an edit distance and shortest paths. */
public class Distance {
    public static void main(String[] args) {
        char[] a = new char[2000], b = new char[2000];
        for (int i = 0; i < a.length; i++) { a[i] = (char) ('a' + i * 7 % 5); b[i] = (char) ('a' + i * i % 7); }
        int[][] cost = new int[a.length + 1][b.length + 1];
        for (int i = 0; i <= a.length; i++) for (int j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) { cost[i][j] = i + j; continue; }
            int best = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            if (cost[i - 1][j] + 1 < best) best = cost[i - 1][j] + 1;
            if (cost[i][j - 1] + 1 < best) best = cost[i][j - 1] + 1;
            cost[i][j] = best;
        }
        int n = 220;
        int[][] path = new int[n][n];
        for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) path[i][j] = (i * 31 + j * 17) % 100 + 1;
        for (int k = 0; k < n; k++) for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {
            if (path[i][k] + path[k][j] < path[i][j]) path[i][j] = path[i][k] + path[k][j];
        }
        System.out.println(cost[a.length][b.length] + " " + path[3][n - 1]);
    }
}
