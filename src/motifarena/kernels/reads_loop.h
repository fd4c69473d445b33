/* The occupancy loop for short reads between constant flanks, compiled for each back end and
 * precision (see precisions.h).
 *
 * A read is a few words of four bases, a byte each. A row's lanes are the eight windows that start
 * in one word: four on each strand. They reach over `chunks` words, and the table has a row of
 * factors for each word in each of those places. The flanks only add a constant row at either end.
 * Reads come in runs that share their first words, which are worked through once.
 *
 * For dinucleotides the words overlap by one base, and a fourth of the lanes is empty. Only the
 * words and the table differ. */

#ifndef READS_H
#define READS_H

enum {
    LANES = 8,
    RUN = 32,        /* the most reads in a run */
    USUAL = 9,       /* words of its own that a read of 40 bases has */
    EARLY = 3,       /* of them, how many are looked up ahead */
    UNROLLED = 12,   /* motifs of up to this many chunks get a loop of their own */
    MAX_CHUNKS = 43  /* for a dinucleotide motif of 128 bases */
};

enum { BEFORE = 256, AFTER };  /* the flanks follow the words in the table */

typedef struct {
    const void *table;     /* (words and flanks, chunks) rows */
    int chunks, best;      /* whether to give the best window, not the sum: in double precision only */
    int shared, own;       /* words of a run (one to three), and of each of its reads */
    const uint8_t *runs;   /* for each run its size, then its words */
    const uint8_t *words;  /* (reads, own), and EARLY more */
    ptrdiff_t reads;
    void *out;             /* with room for LANES more */
    ptrdiff_t second;      /* how much further on a second motif's scores go */
} Reads;

#define UNROLL _Pragma("GCC unroll 12")

#endif

#define Vector OWN(Vector)
#define Row OWN(Row)

/* A row is one vector or several: wider rows would push the table out of the first cache. Only
 * where a vector would be half empty does a second motif share it, and all the work around it. */
#define MOTIFS (VECTOR_BYTES > LANES * sizeof(REAL) ? 2 : 1)
typedef REAL Row[MOTIFS * LANES];
typedef REAL Vector __attribute__((vector_size(VECTOR_BYTES)));
#define PARTS ((int)(sizeof(Row) / (sizeof(Vector))))
#define ROWS(word) (table + (size_t)(word) * chunks * PARTS)

TARGET INLINE Vector OWN(merge)(Vector a, Vector b, int best) {
    __typeof__(a > b) larger = a > b;
    return best ? (Vector)(((__typeof__(larger))a & larger) | ((__typeof__(larger))b & ~larger)) : a + b;
}

/* A window's factors are grouped by where it starts, and so round differently from place to place.
 * Double precision has the last word on ties, so it gives up the bits that could tell them apart. */
TARGET INLINE Vector OWN(ended)(Vector window) {
    typedef int64_t Bits __attribute__((vector_size(sizeof(Vector))));
    return sizeof(REAL) == 8 ? (Vector)(((Bits)window + 0x8000) & ~0xffff) : window;
}

/* `open[c]` are the windows that began c words ago; the last gathers all that have ended. */
TARGET INLINE void OWN(advance)(Vector *open, const Vector *rows, int chunks, int best) {
    int last = chunks - 1;
    open[last] = OWN(merge)(open[last], OWN(ended)(open[last - 1] * rows[last * PARTS]), best);
    UNROLL for (int c = last - 1; c > 0; c--) open[c] = open[c - 1] * rows[c * PARTS];
    open[0] = rows[0];
}

/* Written out for as many words as reads usually have: a loop would shuffle registers about. The
 * first rows are looked up one read early, or the multiplications would queue behind them. */
TARGET INLINE void OWN(advance_read)(Vector *open, const Vector *table, const Vector **early,
                                     const uint8_t *words, int own, int chunks, int best) {
    UNROLL for (int at = 0; at < USUAL; at++) {
        if (at == own) return;
        OWN(advance)(open, at < EARLY ? early[at] : ROWS(words[at]), chunks, best);
        if (at < EARLY) early[at] = ROWS(words[own + at]);
    }
    for (int at = USUAL; at < own; at++) OWN(advance)(open, ROWS(words[at]), chunks, best);
}

/* Always in the same order, so that back ends agree to the bit. */
TARGET INLINE void OWN(merge_lanes)(REAL *out, const Row *rows, int count, ptrdiff_t second, int best) {
#if VECTOR_BYTES == 64
    if (sizeof(REAL) == 4) {
        typedef float Floats __attribute__((vector_size(64)));
        typedef float Half __attribute__((vector_size(32), aligned(4)));
#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#else
        typedef int32_t Places __attribute__((vector_size(64)));
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (Places){__VA_ARGS__})
#endif
#define PAIRS(a, b) (SHUFFLE(a, b, 0, 2, 16, 18, 4, 6, 20, 22, 8, 10, 24, 26, 12, 14, 28, 30) + \
                     SHUFFLE(a, b, 1, 3, 17, 19, 5, 7, 21, 23, 9, 11, 25, 27, 13, 15, 29, 31))
        for (const Floats *r = (const Floats *)rows; count > 0; count -= 8, r += 8, out += 8) {
            Floats a = PAIRS(PAIRS(r[0], r[1]), PAIRS(r[2], r[3]));
            Floats b = PAIRS(PAIRS(r[4], r[5]), PAIRS(r[6], r[7]));
            Floats both = SHUFFLE(a, b, 0, 1, 2, 3, 16, 17, 18, 19, 8, 9, 10, 11, 24, 25, 26, 27) +
                          SHUFFLE(a, b, 4, 5, 6, 7, 20, 21, 22, 23, 12, 13, 14, 15, 28, 29, 30, 31);
            *(Half *)out = (Half){both[0], both[1], both[2], both[3], both[4], both[5], both[6], both[7]};
            *(Half *)(out + second) = (Half){both[8], both[9], both[10], both[11], both[12], both[13], both[14], both[15]};
        }
#undef PAIRS
#undef SHUFFLE
        return;
    }
#elif VECTOR_BYTES == 32
    if (sizeof(REAL) == 4) {
#define PAIRS(a, b) (_mm256_shuffle_ps(a, b, 0x88) + _mm256_shuffle_ps(a, b, 0xdd))
        for (const __m256 *r = (const __m256 *)rows; count > 0; count -= 8, r += 8, out += 8) {
            __m256 a = PAIRS(PAIRS(r[0], r[1]), PAIRS(r[2], r[3]));
            __m256 b = PAIRS(PAIRS(r[4], r[5]), PAIRS(r[6], r[7]));
            _mm256_storeu_ps((float *)out, _mm256_blend_ps(a, b, 0xf0) + _mm256_permute2f128_ps(a, b, 0x21));
        }
#undef PAIRS
        return;
    }
#endif
#define PAIR(a, b) (best ? ((a) > (b) ? (a) : (b)) : (a) + (b))
    for (int read = 0; read < count; read++) {
        const REAL *r = rows[read];
        REAL a = PAIR(r[0], r[1]), b = PAIR(r[2], r[3]), c = PAIR(r[4], r[5]), d = PAIR(r[6], r[7]);
        a = PAIR(a, b), c = PAIR(c, d);
        out[read] = PAIR(a, c);
    }
#undef PAIR
}

/* One part of the rows of a run's reads. */
TARGET INLINE void OWN(score_run)(Row *out, const Reads *job, const uint8_t *run, const uint8_t *words,
                                  int part, int own, int chunks, int best) {
    const Vector *table = (const Vector *)job->table + part, *early[EARLY];
    Vector start[MAX_CHUNKS], open[MAX_CHUNKS], after[MAX_CHUNKS];
    UNROLL for (int c = 0; c < chunks; c++) {
        start[c] = ROWS(BEFORE)[c * PARTS] * ROWS(run[1])[c * PARTS];
        after[c] = ROWS(AFTER)[c * PARTS];
    }
    start[chunks - 1] = OWN(ended)(start[chunks - 1]);
    if (job->shared > 1) OWN(advance)(start, ROWS(run[2]), chunks, best);
    if (job->shared > 2) OWN(advance)(start, ROWS(run[3]), chunks, best);
    UNROLL for (int at = 0; at < EARLY; at++) early[at] = ROWS(words[at]);

    for (int left = run[0]; left > 0; left--, words += own, out++) {
        UNROLL for (int c = 0; c < chunks; c++) open[c] = start[c];
        OWN(advance_read)(open, table, early, words, own, chunks, best);
        Vector all = open[chunks - 1];
        UNROLL for (int c = 0; c < chunks - 1; c++)
            all = OWN(merge)(all, OWN(ended)(open[c] * after[c]), best);
        ((Vector *)out)[part] = all;
    }
}

TARGET INLINE void OWN(score_runs)(const Reads *given, int own, int chunks, int best) {
    const Reads job = *given;
    const uint8_t *run = job.runs, *words = job.words;
    Row rows[RUN] __attribute__((aligned(64))) = {{0}};
    for (REAL *out = job.out, *end = out + job.reads; out < end; run += 1 + job.shared) {
        int size = run[0];
        __builtin_prefetch(words + 1024);
        __builtin_prefetch(out + 256, 1);
        if (MOTIFS > 1) __builtin_prefetch(out + job.second + 256, 1);
        for (int part = 0; part < PARTS; part++)
            OWN(score_run)(rows, &job, run, words, part, own, chunks, best);
        OWN(merge_lanes)(out, rows, size, job.second, best);
        out += size, words += size * own;
    }
}

/* Out of line, one for each number of chunks (0: any), so that the open windows stay in registers.
 * Most inserts have 20 bases, and gain a twentieth from a loop of their own. */
#define SCORER(n) TARGET static void OWN(score_##n)(const Reads *job) { \
    int chunks = n ? n : job->chunks; \
    if (sizeof(REAL) == 8 && job->best) OWN(score_runs)(job, job->own, chunks, 1); \
    else if (n && PARTS == 1 && job->own == 3) OWN(score_runs)(job, 3, chunks, 0); \
    else OWN(score_runs)(job, job->own, chunks, 0); \
}
SCORER(0) SCORER(2) SCORER(3) SCORER(4) SCORER(5) SCORER(6) SCORER(7) SCORER(8) SCORER(9) SCORER(10)
SCORER(11) SCORER(12)
#undef SCORER

TARGET static void OWN(score_reads)(const Reads *job) {
    static void (*const scorers[])(const Reads *) = {
        OWN(score_0), OWN(score_0), OWN(score_2), OWN(score_3), OWN(score_4), OWN(score_5),
        OWN(score_6), OWN(score_7), OWN(score_8), OWN(score_9), OWN(score_10), OWN(score_11),
        OWN(score_12)};
    FLUSH_DENORMALS;
    scorers[job->chunks <= UNROLLED ? job->chunks : 0](job);
    KEEP_DENORMALS;
}

#undef Vector
#undef Row
#undef MOTIFS
#undef PARTS
#undef ROWS
