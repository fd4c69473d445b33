/* The probability that a word passes two thresholds, by dynamic programming over pairs of losses.
 *
 * table[a][b] is the probability that the letters so far lose a against the first motif's best
 * word and b against the second's. The table has a margin of zeros above and to its left. Rows
 * are worked in whole vectors: what spills past the last column is never read back into it. */

#ifndef JACCARD_TYPES
#define JACCARD_TYPES
#define WIDEST_VECTOR 8

/* One motif's part in an overlap. `before` can be read in whole vectors. */
typedef struct {
    int size;             /* the budget + 1 */
    const int *losses;    /* (overlap, 4) */
    const double *before; /* P(the positions before the overlap lose b) */
    const double *after;  /* P(those after it keep a loss of b within the budget) */
} Window;
#endif

#define Doubles NAMED(Chances)
#define AT(pointer) (*(Doubles *)(pointer))
typedef double Doubles __attribute__((vector_size(VECTOR_BYTES), aligned(8)));

TARGET static double NAMED(pass_both)(Window x, Window y, int overlap, const double *background,
                                      double *table, ptrdiff_t stride) {
    const int lanes = VECTOR_BYTES / 8, last = (y.size - 1) / lanes * lanes;
    const double weak = background[0], strong = background[1];
    for (int column = 0; column <= last; column += lanes)
        for (int row = 0; row < x.size; row++)
            AT(table + row * stride + column) = x.before[row] * AT(y.before + column);

    for (const int *down = x.losses, *right = y.losses; overlap--; down += 4, right += 4) {
        const ptrdiff_t a = down[0] * stride + right[0], c = down[1] * stride + right[1];
        const ptrdiff_t g = down[2] * stride + right[2], t = down[3] * stride + right[3];
        /* Going backwards, each cell reads only cells not yet updated. */
        for (int column = last; column >= 0; column -= lanes)
            for (double *cell = table + (x.size - 1) * stride + column; cell >= table;
                 cell -= stride)
                AT(cell) = weak * (AT(cell - a) + AT(cell - t)) +
                           strong * (AT(cell - c) + AT(cell - g));
    }

    double total = 0;
    for (int column = 0; column <= last; column += lanes) {
        Doubles sums = {0};
        for (int row = 0; row < x.size; row++)
            sums += x.after[row] * AT(table + row * stride + column);
        for (int lane = 0; lane < lanes && column + lane < y.size; lane++)
            total += sums[lane] * y.after[column + lane];
    }
    return total;
}

#undef Doubles
#undef AT
