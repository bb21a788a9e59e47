/* The kernel of matmul.toml: a tiled product of two matrices. It prints the milliseconds of its fastest run, and fails
   if the product is wrong. */
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { side = 256, unroll = UNROLL };
static float a[side][side], b[side][side], c[side][side];

#define EACH(index, first, count) for (int index = first; index < first + count; ++index)
#define ALONG_ROW(first) _Pragma("GCC unroll unroll") EACH(j, first, COLUMNS)

static void multiply(void) {
    for (int k0 = 0; k0 < side; k0 += DEPTH)
        for (int j0 = 0; j0 < side; j0 += COLUMNS)
            for (int i0 = 0; i0 < side; i0 += ROWS)
#if defined ORDER_ijk
                EACH(i, i0, ROWS) EACH(j, j0, COLUMNS) EACH(k, k0, DEPTH)
#elif defined ORDER_ikj
                EACH(i, i0, ROWS) EACH(k, k0, DEPTH) ALONG_ROW(j0)
#else
                EACH(k, k0, DEPTH) EACH(i, i0, ROWS) ALONG_ROW(j0)
#endif
                    c[i][j] += a[i][k] * b[k][j];
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(void) {
    /* Small whole numbers make the sums exact in any order. */
    EACH(i, 0, side) EACH(j, 0, side) a[i][j] = (i + 3 * j) % 7, b[i][j] = (5 * i + j) % 3;
    double fastest = 1e9;
    EACH(run, 0, 5) {
        memset(c, 0, sizeof c);
        const double start = milliseconds();
        multiply();
        const double taken = milliseconds() - start;
        if (taken < fastest) fastest = taken;
    }
    EACH(i, 0, side) {
        float sum = 0;
        EACH(k, 0, side) sum += a[i][k] * b[k][i];
        if (sum != c[i][i]) return puts("The product is wrong."), 1;
    }
    printf("%.4f\n", fastest);
}
