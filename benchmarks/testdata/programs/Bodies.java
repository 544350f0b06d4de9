/** Fields of small objects: planets that pull on each other. */
public class Bodies {
    double x, y, z, vx, vy, vz, mass;

    public static void main(String[] args) {
        Bodies[] all = new Bodies[6];
        for (int i = 0; i < all.length; i++) {
            Bodies b = all[i] = new Bodies();
            b.x = i; b.y = i * i * 0.5; b.z = -i; b.vy = 0.1 * i; b.mass = 1.0 / (1 + i);
        }
        for (int step = 0; step < 200_000; step++) {
            for (int i = 0; i < all.length; i++) {
                Bodies p = all[i];
                for (int j = i + 1; j < all.length; j++) {
                    Bodies q = all[j];
                    double dx = p.x - q.x, dy = p.y - q.y, dz = p.z - q.z;
                    double squared = dx * dx + dy * dy + dz * dz + 0.01, pull = 0.01 / (squared * Math.sqrt(squared));
                    p.vx -= dx * q.mass * pull; p.vy -= dy * q.mass * pull; p.vz -= dz * q.mass * pull;
                    q.vx += dx * p.mass * pull; q.vy += dy * p.mass * pull; q.vz += dz * p.mass * pull;
                }
            }
            for (Bodies p : all) { p.x += 0.01 * p.vx; p.y += 0.01 * p.vy; p.z += 0.01 * p.vz; }
        }
        System.out.println(all[0].x);
    }
}
