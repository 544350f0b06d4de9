/* Functions for the foreign linker, which Foreign.java calls. */
#include <errno.h>
#include <pthread.h>

struct pair { long a; double b; };
struct longs { long a, b; };
struct floats { float a, b, c, d; };
struct big { long a[6]; };

struct pair swap(struct pair p) { return (struct pair) {(long) p.b, (double) p.a}; }
struct floats reverse(struct floats f) { return (struct floats) {f.d, f.c, f.b, f.a}; }
struct big grow(struct big b, signed char by) { for (int i = 0; i < 6; i++) b.a[i] += by; return b; }
signed char narrow(int v) { return (signed char) v; }
int fail(int code) { errno = code; return -1; }
void fill(int *to, int n) { while (n--) to[n] = n * n; }

#define MANY long, long, long, long, long, long, long, long, int, short, double, double, double, double, double, double, double, double, float, double

double sum(long a, long b, long c, long d, long e, long f, long g, long h, int i, short j,
        double k, double l, double m, double n, double o, double p, double q, double r, float s, double t) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + k + 2 * l + 3 * m + 4 * n + 5 * o + 6 * p + 7 * q + 8 * r + 9 * s + 10 * t;
}

double callMany(float (*f)(MANY)) { return f(1, 2, 3, 4, 5, 6, 7, 8, -9, -10, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5f, 10.5); }
struct pair callPair(struct pair (*f)(struct pair), struct pair p) { return f(f(p)); }
struct longs callLongs(struct longs (*f)(struct longs), struct longs p) { return f(f(p)); }
struct floats callFloats(struct floats (*f)(struct floats), struct floats p) { return f(p); }
struct big callBig(struct big (*f)(struct big), struct big p) { return f(p); }

static void *twice(void *f) { ((void (*)(void)) f)(); ((void (*)(void)) f)(); return 0; }

void onThread(void *f) {
    pthread_t thread;
    pthread_create(&thread, 0, twice, f);
    pthread_join(thread, 0);
}
