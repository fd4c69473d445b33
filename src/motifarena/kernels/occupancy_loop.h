/* The occupancy loop, compiled for each back end and precision (see precisions.h).
 *
 * A vector holds a block of motifs of one length: forward strands in its lower half, reverse
 * strands in its upper. The motifs are cut into chunks of four columns, each with a table of
 * one vector per word, so a window costs one load and one multiply per chunk.
 *
 * Three columns of dinucleotides cover four bases, so their chunks lie three bases apart. For them
 * a GAP follows every third position's words, which keeps the chunks four apart in memory.
 *
 * The word at a position is its next four bases, or fewer before an unknown letter or the end.
 * Words are numbered as a tree: 0 is empty, and 4 * word + 1 + base adds a base. */

#ifndef OCCUPANCY_H
#define OCCUPANCY_H

enum {
    CHUNK = 4,      /* bases in a chunk, and in a full word */
    WORDS = 341,    /* of 0 to CHUNK bases */
    WORD_STEP = 8,  /* words are stored times this, which saves a shift in every address */
    GROUP = 4,      /* sequences scored together; their words share 64 bits, and so one load */
    UNROLLED = 12   /* motifs of up to this many chunks get a loop of their own */
};

enum { SUM, BEST, BEST_START };

typedef struct {
    const void *columns;        /* (length, 4) vectors; of dinucleotides, (length - 1, 16) */
    void *tables;               /* room for WORDS vectors a chunk */
    int length, overlap;        /* in bases: of a window, and of a chunk with the next */
    int motifs, statistic;
    const uint64_t *words;      /* at each position, a group's words; then CHUNK to spare */
    const int64_t *bounds;      /* where each group starts in `words` */
    ptrdiff_t groups;
    void *out;                  /* (motifs, groups * GROUP) */
} Block;

typedef struct {
    const uint64_t *words;
    ptrdiff_t count;            /* with the gaps among them */
} Windows;

#define GAP UINT64_MAX
#define WORD_OF(words, sequence) ((words) >> 16 * (sequence) & 0xffff)
#define UNROLL _Pragma("GCC unroll 12")
#define EACH(s) UNROLL for (int s = 0; s < GROUP; s++)

INLINE Windows group_windows(const Block *block, ptrdiff_t group) {
    const int64_t *bounds = block->bounds + group;
    int64_t first = bounds[0], end = bounds[1] - block->length + 1;
    if (block->overlap) first += first / 3, end += end / 3;
    return (Windows){block->words + first, end - first};
}

#endif

#define Vector OWN(Vector)
#define Half OWN(Half)
#define MOTIFS ((int)(VECTOR_BYTES / 2 / sizeof(REAL)))

typedef REAL Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef REAL Half __attribute__((vector_size(VECTOR_BYTES / 2)));

/* Chunks share their rows in pairs: a word's cache line, once loaded, serves both. */
TARGET INLINE Vector *OWN(row)(void *tables, int chunk, int chunks, size_t word) {
    Vector *pair = (Vector *)tables + (chunk & ~1) * WORDS + (chunk & 1);
    size_t offset = word * (VECTOR_BYTES / WORD_STEP);
    return (Vector *)((char *)pair + (offset << ((chunk | 1) < chunks)));
}

/* A word that is too short for its chunk scores zero; bases past the motif's end do not count. */
TARGET static void OWN(fill_tables)(const Block *block, int chunks) {
    const Vector *columns = block->columns, zero = {0};
    const int overlap = block->overlap, letters = overlap ? 16 : 4;
    Vector products[WORDS] = {zero + 1};
    for (int chunk = 0; chunk < chunks; chunk++) {
        *OWN(row)(block->tables, chunk, chunks, 0) = zero;
        for (int bases = 1, word = 1; bases <= CHUNK; bases++) {
            int position = (CHUNK - overlap) * chunk + bases - 1;
            int complete = bases == CHUNK || position >= block->length - 1;
            int weighs = bases > overlap && position < block->length;
            for (int first = word; word <= 4 * first; word++) {
                int letter = (word - first) & (letters - 1);
                products[word] = products[(word - 1) / 4];
                if (weighs) products[word] *= columns[letters * (position - overlap) + letter];
                *OWN(row)(block->tables, chunk, chunks, word * WORD_STEP) = complete ? products[word] : zero;
            }
        }
    }
}

TARGET INLINE void OWN(one_window)(Vector product[GROUP], void *tables, int chunks,
                                   const uint64_t *words) {
    EACH(s) product[s] = *OWN(row)(tables, 0, chunks, WORD_OF(words[0], s));
    for (int chunk = 1; chunk < chunks; chunk++)
        EACH(s) product[s] *= *OWN(row)(tables, chunk, chunks, WORD_OF(words[CHUNK * chunk], s));
}

/* One word is the first chunk of one window, the second of the window four bases back, and so on:
 * move each of those that exist, `first` to `last`, one chunk along. */
TARGET INLINE void OWN(advance)(Vector *sum, Vector *partial, void *tables, int chunks,
                                size_t word, int first, int last) {
    UNROLL for (int chunk = last; chunk >= first; chunk--) {
        Vector product = *OWN(row)(tables, chunk, chunks, word);
        if (chunk > 0) product *= partial[chunk - 1];
        if (chunk == chunks - 1) *sum += product;
        else partial[chunk] = product;
    }
}

/* Sums `count` windows, four bases apart, reading each word once. Needs count >= chunks - 1. */
TARGET INLINE void OWN(pipeline)(Vector sum[GROUP], void *tables, int chunks,
                                 const uint64_t *words, ptrdiff_t count) {
    const int together = chunks <= 4 ? GROUP : GROUP / 2;  /* what 16 registers hold */
#define TOGETHER UNROLL for (int s = from; s < from + together; s++)
#define WORD(at) WORD_OF(words[CHUNK * (at)], s)
#define ADVANCE(word, first, last) OWN(advance)(&sum[s], partial[s], tables, chunks, word, first, last)
    UNROLL for (int from = 0; from < GROUP; from += together) {
        Vector partial[GROUP][UNROLLED];
        size_t early[GROUP];  /* read one step ahead, or the multiplications would queue behind it */
        UNROLL for (int at = 0; at < chunks - 1; at++) TOGETHER ADVANCE(WORD(at), 0, at);
        TOGETHER early[s] = WORD(chunks - 1);
        for (ptrdiff_t at = chunks - 1; at < count; at++) TOGETHER {
            ADVANCE(early[s], 0, chunks - 1);
            early[s] = WORD(at + 1);
        }
        UNROLL for (int at = 1; at < chunks; at++) TOGETHER ADVANCE(WORD(count + at - 1), at, chunks - 1);
    }
#undef TOGETHER
#undef WORD
#undef ADVANCE
}

TARGET INLINE void OWN(sum_group)(Vector *out, void *tables, Windows windows, int chunks, int any) {
    Vector sum[GROUP] = {{0}}, product[GROUP];
    if (any || windows.count < CHUNK * (chunks - 1))
        for (ptrdiff_t start = 0; start < windows.count; start++) {
            if (windows.words[start] == GAP) continue;
            OWN(one_window)(product, tables, chunks, windows.words + start);
            EACH(s) sum[s] += product[s];
        }
    else
        _Pragma("GCC unroll 1") for (int phase = 0; phase < CHUNK; phase++) {
            ptrdiff_t count = (size_t)(windows.count - phase + CHUNK - 1) / CHUNK;
            if (windows.words[phase] != GAP) OWN(pipeline)(sum, tables, chunks, windows.words + phase, count);
        }
    EACH(s) out[s] = sum[s];
}

/* Out of line, one for each number of chunks (0: any), so that everything stays in registers. */
#define SUMMER(n) \
    TARGET static void OWN(sum_##n)(Vector *out, void *tables, Windows windows, int chunks) { \
        OWN(sum_group)(out, tables, windows, n ? n : chunks, !n); \
    }
SUMMER(0) SUMMER(1) SUMMER(2) SUMMER(3) SUMMER(4) SUMMER(5)
SUMMER(6) SUMMER(7) SUMMER(8) SUMMER(9) SUMMER(10) SUMMER(11) SUMMER(12)
#undef SUMMER

TARGET static void OWN(sum_windows)(const Block *shared, int chunks) {
    static void (*const summers[])(Vector *, void *, Windows, int) = {
        OWN(sum_0), OWN(sum_1), OWN(sum_2), OWN(sum_3), OWN(sum_4), OWN(sum_5),
        OWN(sum_6), OWN(sum_7), OWN(sum_8), OWN(sum_9), OWN(sum_10), OWN(sum_11), OWN(sum_12)};
    const Block block = *shared;
    REAL *out = block.out;
    for (ptrdiff_t group = 0; group < block.groups; group++, out += GROUP) {
        Windows windows = group_windows(&block, group);
        Vector sum[GROUP];
        summers[chunks <= UNROLLED ? chunks : 0](sum, block.tables, windows, chunks);

        Half total[GROUP];
        EACH(s) {
            union { Vector both; Half strand[2]; } split = {sum[s]};
            total[s] = split.strand[0] + split.strand[1];
        }
        UNROLL for (int motif = 0; motif < MOTIFS; motif++)
            if (motif < block.motifs) EACH(s) out[motif * GROUP * block.groups + s] = total[s][motif];
    }
}

/* A later window must beat the best by more than rounding, so equal windows go to the first. */
TARGET static void OWN(best_windows)(const Block *block, int chunks) {
    typedef __typeof__((Half){0} > (Half){0}) Mask;
    REAL *out = block->out;
    for (ptrdiff_t group = 0; group < block->groups; group++, out += GROUP) {
        Windows windows = group_windows(block, group);
        Half best[GROUP] = {{0}};
        Mask best_start[GROUP] = {{0}};
        Vector product[GROUP];
        for (int at = 0, start = -1; at < windows.count; at++) {
            if (windows.words[at] == GAP) continue;
            start++;
            OWN(one_window)(product, block->tables, chunks, windows.words + at);
            EACH(s) for (int strand = 0; strand < 2; strand++) {
                union { Vector both; Half strand[2]; } split = {product[s]};
                Mask better = split.strand[strand] > best[s] * (REAL)(1 + 1e-13);
                best[s] = (Half)(((Mask)split.strand[strand] & better) | ((Mask)best[s] & ~better));
                best_start[s] = (start & better) | (best_start[s] & ~better);
            }
        }
        for (int motif = 0; motif < block->motifs; motif++)
            EACH(s) out[motif * GROUP * block->groups + s] =
                block->statistic == BEST ? best[s][motif] : best_start[s][motif];
    }
}

TARGET static void OWN(score_block)(const Block *block) {
    int step = CHUNK - block->overlap, chunks = (block->length - block->overlap + step - 1) / step;
    FLUSH_DENORMALS;
    OWN(fill_tables)(block, chunks);
    if (block->statistic == SUM) OWN(sum_windows)(block, chunks);
    else OWN(best_windows)(block, chunks);
    KEEP_DENORMALS;
}

#undef Vector
#undef Half
#undef MOTIFS
