/* The sums behind Pearson's r, compiled for each back end and precision (see precisions.h).
 * Each lane is a motif, and adds in the array's own order of probes, so back ends agree. */

#ifndef PEARSON_H
#define PEARSON_H

enum {
    WIDTH = 16,   /* motifs */
    AHEAD = 12,   /* probes, for prefetching */
    STRIP = 256,  /* probes whose sums single precision can hold */
    AXES = 6      /* projected on together */
};

typedef struct {
    const void *x;        /* (distinct probes, WIDTH) */
    const int64_t *rows;  /* of the array's probes */
    ptrdiff_t count;
} Probes;

#endif

#define Reals OWN(Reals)
#define REALS ((int)(VECTOR_BYTES / sizeof(REAL)))
typedef REAL Reals __attribute__((vector_size(VECTOR_BYTES)));

TARGET INLINE const REAL *OWN(row)(const Probes *probes, ptrdiff_t at) {
    const REAL *x = probes->x;
    __builtin_prefetch(x + WIDTH * probes->rows[at + AHEAD < probes->count ? at + AHEAD : at]);
    return x + WIDTH * probes->rows[at];
}

/* Fills `out` (3, WIDTH) with r, its standard error and the deviation of x, for a standardised y. */
TARGET static void OWN(correlate)(const Probes *probes, const double *y, double *out) {
    enum { EACH = VECTOR_BYTES / sizeof(double), PARTS = WIDTH / EACH };
    typedef double Doubles __attribute__((vector_size(VECTOR_BYTES)));
    typedef REAL Given __attribute__((vector_size(EACH * sizeof(REAL))));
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
            products[part] += value * y[at];
        }
    }
#undef WIDENED

    double *r = out, *error = r + WIDTH, *deviation = error + WIDTH;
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
        REAL rounded = y[at];
        for (int part = 0; part < WIDTH / REALS; part++) {
            Reals z = (row[part] - mean[part]) * per_deviation[part];
            Reals influence = z * rounded - half_r[part] * (z * z + rounded * rounded);
            influences[part] += influence * influence;
        }
    }
    for (int lane = 0; lane < WIDTH; lane++) error[lane] = __builtin_sqrt(ROUNDED(influences)) / count;
#undef DOUBLE
#undef ROUNDED
}

/* Adds to `out` (size + 1, WIDTH) the products of x, less its first row, with `axes` (probes, size)
 * and then with itself. `size` is a multiple of AXES. */
TARGET __attribute__((unused)) static void OWN(project)(const Probes *probes, const REAL *axes, int size, double *out) {
    const Reals *origin = (const Reals *)OWN(row)(probes, 0);
    for (ptrdiff_t first = 0; first < probes->count; first += STRIP, axes += STRIP * size) {
        int count = probes->count - first < STRIP ? probes->count - first : STRIP;
        for (int part = 0; part < WIDTH / REALS; part++) {
            Reals x[STRIP], squares = {0};
            for (int at = 0; at < count; at++) {
                x[at] = ((const Reals *)OWN(row)(probes, first + at))[part] - origin[part];
                squares += x[at] * x[at];
            }
#define ADD(row, sums) for (int lane = 0; lane < REALS; lane++) out[(row) * WIDTH + part * REALS + lane] += sums[lane]
            ADD(size, squares);
            for (int axis = 0; axis < size; axis += AXES) {
                Reals along[AXES] = {{0}};
                for (int at = 0; at < count; at++)
                    for (int k = 0; k < AXES; k++) along[k] += x[at] * axes[at * size + axis + k];
                for (int k = 0; k < AXES; k++) ADD(axis + k, along[k]);
            }
#undef ADD
        }
    }
}

#undef Reals
#undef REALS
