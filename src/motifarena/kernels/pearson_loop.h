/* The sums behind Pearson's r, compiled for each back end and precision (see precisions.h).
 * Each lane is a motif, and adds in the array's own order of probes, so back ends agree. */

#ifndef PEARSON_H
#define PEARSON_H

enum { WIDTH = 16, AHEAD = 12 };

typedef struct {
    const void *x;        /* (distinct probes, WIDTH) */
    const int64_t *rows;  /* of the array's probes */
    const double *y;      /* with mean 0 and variance 1 */
    ptrdiff_t count;
    double *out;          /* (3, WIDTH): r, its standard error and the deviation of x */
} Probes;

#endif

TARGET INLINE const REAL *OWN(row)(const Probes *probes, ptrdiff_t at) {
    const REAL *x = probes->x;
    __builtin_prefetch(x + WIDTH * probes->rows[at + AHEAD < probes->count ? at + AHEAD : at]);
    return x + WIDTH * probes->rows[at];
}

TARGET static void OWN(correlate)(const Probes *probes) {
    enum { EACH = VECTOR_BYTES / sizeof(double), PARTS = WIDTH / EACH };
    typedef double Doubles __attribute__((vector_size(VECTOR_BYTES)));
    typedef REAL Given __attribute__((vector_size(EACH * sizeof(REAL))));
    typedef REAL Reals __attribute__((vector_size(VECTOR_BYTES)));
    enum { REALS = VECTOR_BYTES / sizeof(REAL) };
    const ptrdiff_t count = probes->count;
    Doubles origin[PARTS], total[PARTS] = {{0}}, squares[PARTS] = {{0}}, products[PARTS] = {{0}};
#define WIDENED(row, part) __builtin_convertvector(((const Given *)(row))[part], Doubles)
    for (int part = 0; part < PARTS; part++) origin[part] = WIDENED(OWN(row)(probes, 0), part);
    for (ptrdiff_t at = 0; at < count; at++) {
        const REAL *row = OWN(row)(probes, at);
        for (int part = 0; part < PARTS; part++) {
            Doubles value = WIDENED(row, part) - origin[part];
            total[part] += value;
            squares[part] += value * value;
            products[part] += value * probes->y[at];
        }
    }
#undef WIDENED

    double *r = probes->out, *error = r + WIDTH, *deviation = error + WIDTH;
    Reals mean[WIDTH / REALS], per_deviation[WIDTH / REALS], half_r[WIDTH / REALS];
    Reals influences[WIDTH / REALS] = {{0}};
#define DOUBLE(parts) parts[lane / EACH][lane % EACH]
#define ROUNDED(parts) parts[lane / REALS][lane % REALS]
    for (int lane = 0; lane < WIDTH; lane++) {
        double shift = DOUBLE(total) / count;
        deviation[lane] = __builtin_sqrt(DOUBLE(squares) / count - shift * shift);
        r[lane] = DOUBLE(products) / count / deviation[lane];
        ROUNDED(mean) = DOUBLE(origin) + shift;
        ROUNDED(per_deviation) = 1 / deviation[lane];
        ROUNDED(half_r) = r[lane] / 2;
    }
    for (ptrdiff_t at = 0; at < count; at++) {
        const Reals *row = (const Reals *)OWN(row)(probes, at);
        REAL y = probes->y[at];
        for (int part = 0; part < WIDTH / REALS; part++) {
            Reals z = (row[part] - mean[part]) * per_deviation[part];
            Reals influence = z * y - half_r[part] * (z * z + y * y);
            influences[part] += influence * influence;
        }
    }
    for (int lane = 0; lane < WIDTH; lane++) error[lane] = __builtin_sqrt(ROUNDED(influences)) / count;
#undef DOUBLE
#undef ROUNDED
}
