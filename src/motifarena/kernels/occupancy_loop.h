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
 * Words are numbered as a tree: 0 is empty, and 4 * word + 1 + base adds a base.
 *
 * The same pass can find the best window. To say where it starts, each window's place is written
 * over the last bits of its score, inverted, so that the first of equal windows is the greatest. */

#ifndef OCCUPANCY_H
#define OCCUPANCY_H

enum {
    CHUNK = 4,      /* bases in a chunk, and in a full word */
    WORDS = 341,    /* of 0 to CHUNK bases */
    WORD_STEP = 8,  /* words are stored times this, which saves a shift in every address */
    GROUP = 4,      /* sequences scored together; their words share 64 bits, and so one load */
    UNROLLED = 12   /* motifs of up to this many chunks get a loop of their own */
};

typedef struct {
    const void *columns;        /* (length, 4) vectors; of dinucleotides, (length - 1, 16) */
    void *tables;               /* room for WORDS vectors a chunk */
    int length, overlap;        /* in bases: of a window, and of a chunk with the next */
    int motifs;
    const uint64_t *words;      /* at each position, a group's words; then CHUNK to spare */
    const int64_t *bounds;      /* where each group starts in `words` */
    ptrdiff_t groups, searched; /* of which the first so many have their best window found */
    int64_t place_mask;         /* the bits of that window's score that hold its place, if any */
    void *sums, *best;          /* (motifs, groups * GROUP) and (motifs, searched * GROUP) */
} Block;

typedef struct {
    const uint64_t *words;
    ptrdiff_t count;            /* with the gaps among them */
    int64_t place_mask;
} Windows;

#define GAP UINT64_MAX
#define WORD_OF(words, sequence) ((words) >> 16 * (sequence) & 0xffff)
#define UNROLL _Pragma("GCC unroll 12")
#define EACH(s) UNROLL for (int s = 0; s < GROUP; s++)

INLINE Windows group_windows(const Block *block, ptrdiff_t group) {
    const int64_t *bounds = block->bounds + group;
    int64_t first = bounds[0], end = bounds[1] - block->length + 1;
    if (block->overlap) first += first / 3, end += end / 3;
    return (Windows){block->words + first, end - first, block->place_mask};
}

#endif

#define Vector OWN(Vector)
#define Half OWN(Half)
#define Lane OWN(Lane)
#define Bits OWN(Bits)
#define Totals OWN(Totals)
#define MOTIFS ((int)(VECTOR_BYTES / 2 / sizeof(REAL)))

typedef REAL Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef REAL Half __attribute__((vector_size(VECTOR_BYTES / 2)));
typedef __typeof__(((Vector){0} > (Vector){0})[0]) Lane;  /* an integer as wide as REAL */
typedef Lane Bits __attribute__((vector_size(VECTOR_BYTES)));
typedef struct { Vector sum, best; } Totals;

TARGET INLINE Vector OWN(larger)(Vector a, Vector b) {
#define MAX_OF(width, kind) (Vector)(sizeof(REAL) == 4 ? width##_max_ps((kind)a, (kind)b) \
                                                       : (kind)width##_max_pd((kind##d)a, (kind##d)b))
#if VECTOR_BYTES == 64 && !defined(EMULATE_AVX512)
    return MAX_OF(_mm512, __m512);
#elif VECTOR_BYTES == 32
    return MAX_OF(_mm256, __m256);
#else
    return (Vector)(((Bits)a & (a > b)) | ((Bits)b & ~(a > b)));
#endif
#undef MAX_OF
}

/* Without `search`, only the sum is kept. */
TARGET INLINE void OWN(add_window)(Totals *totals, Vector window, Bits place, Bits mask, int search) {
    totals->sum += window;
    if (search) totals->best = OWN(larger)(totals->best, (Vector)(((Bits)window & ~mask) | (~place & mask)));
}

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
 * move each of those that exist, `first` to `last`, one chunk along. Gives the last. */
TARGET INLINE Vector OWN(advance)(Vector *partial, void *tables, int chunks, size_t word, int first, int last) {
    UNROLL for (int chunk = last; chunk >= first; chunk--) {
        Vector product = *OWN(row)(tables, chunk, chunks, word);
        partial[chunk] = chunk > 0 ? product * partial[chunk - 1] : product;
    }
    return partial[last];
}

/* Adds every fourth window from `phase` on, reading each word once. Needs chunks - 1 of them. */
TARGET INLINE void OWN(pipeline)(Totals totals[GROUP], void *tables, Windows windows, int phase,
                                 int chunks, int search) {
    const int registers = VECTOR_BYTES == 64 ? 32 : 16;
    const int together = GROUP * (chunks + 2 * search) <= registers ? GROUP : GROUP / 2;
    const uint64_t *words = windows.words + phase;
    const ptrdiff_t count = (size_t)(windows.count - phase + CHUNK - 1) / CHUNK;
    const Bits mask = (Bits){0} + (Lane)windows.place_mask;
#define TOGETHER UNROLL for (int s = from; s < from + together; s++)
#define WORD(at) WORD_OF(words[CHUNK * (at)], s)
#define ADVANCE(word, first, last) OWN(advance)(partial[s], tables, chunks, word, first, last)
#define FINISH(word, first) OWN(add_window)(&totals[s], ADVANCE(word, first, chunks - 1), place, mask, search)
    UNROLL for (int from = 0; from < GROUP; from += together) {
        Vector partial[GROUP][UNROLLED];
        Bits place = (Bits){0} + (Lane)phase;
        size_t early[GROUP];  /* read one step ahead, or the multiplications would queue behind it */
        UNROLL for (int at = 0; at < chunks - 1; at++) TOGETHER ADVANCE(WORD(at), 0, at);
        TOGETHER early[s] = WORD(chunks - 1);
        for (ptrdiff_t at = chunks - 1; at < count; at++, place += CHUNK) TOGETHER {
            FINISH(early[s], 0);
            early[s] = WORD(at + 1);
        }
        UNROLL for (int at = 1; at < chunks; at++, place += CHUNK) TOGETHER FINISH(WORD(count + at - 1), at);
    }
#undef TOGETHER
#undef WORD
#undef ADVANCE
#undef FINISH
}

TARGET INLINE void OWN(score_group)(Totals *out, void *tables, Windows windows, int chunks, int any, int search) {
    Totals totals[GROUP];  /* set and read by field: copied whole, they would not stay in registers */
    Vector product[GROUP];
    EACH(s) totals[s].sum = totals[s].best = (Vector){0};
    const Bits mask = (Bits){0} + (Lane)windows.place_mask;
    if (any)
        for (ptrdiff_t at = 0; at < windows.count; at++) {
            if (windows.words[at] == GAP) continue;
            OWN(one_window)(product, tables, chunks, windows.words + at);
            EACH(s) OWN(add_window)(&totals[s], product[s], (Bits){0} + (Lane)at, mask, search);
        }
    else
        _Pragma("GCC unroll 1") for (int phase = 0; phase < CHUNK; phase++)
            if (windows.words[phase] != GAP) OWN(pipeline)(totals, tables, windows, phase, chunks, search);
    EACH(s) out[s].sum = totals[s].sum;
    if (search) EACH(s) out[s].best = totals[s].best;
}

/* Out of line, one for each number of chunks (0: any), so that everything stays in registers. */
#define SCORER(n) \
    TARGET static void OWN(score_##n)(Totals *out, void *tables, Windows windows, int chunks, int search) { \
        if (search) OWN(score_group)(out, tables, windows, n ? n : chunks, !n, 1); \
        else OWN(score_group)(out, tables, windows, n ? n : chunks, !n, 0); \
    }
SCORER(0) SCORER(1) SCORER(2) SCORER(3) SCORER(4) SCORER(5)
SCORER(6) SCORER(7) SCORER(8) SCORER(9) SCORER(10) SCORER(11) SCORER(12)
#undef SCORER

/* From each sequence's vector into each motif's row. */
TARGET INLINE void OWN(write_group)(REAL *out, ptrdiff_t groups, const Half values[GROUP], int motifs) {
    UNROLL for (int motif = 0; motif < MOTIFS; motif++)
        if (motif < motifs) EACH(s) out[motif * GROUP * groups + s] = values[s][motif];
}

TARGET static void OWN(score_groups)(const Block *shared, int chunks) {
    static void (*const scorers[])(Totals *, void *, Windows, int, int) = {
        OWN(score_0), OWN(score_1), OWN(score_2), OWN(score_3), OWN(score_4), OWN(score_5), OWN(score_6),
        OWN(score_7), OWN(score_8), OWN(score_9), OWN(score_10), OWN(score_11), OWN(score_12)};
    typedef union { Vector both; Half strand[2]; } Strands;
    const Block block = *shared;
    for (ptrdiff_t group = 0; group < block.groups; group++) {
        Windows windows = group_windows(&block, group);
        int pipelined = chunks <= UNROLLED && windows.count >= CHUNK * (chunks - 1);
        Totals totals[GROUP];
        Half values[GROUP];
        scorers[pipelined ? chunks : 0](totals, block.tables, windows, chunks, group < block.searched);

        EACH(s) values[s] = (Strands){totals[s].sum}.strand[0] + (Strands){totals[s].sum}.strand[1];
        OWN(write_group)((REAL *)block.sums + GROUP * group, block.groups, values, block.motifs);
        if (group >= block.searched) continue;
        EACH(s) {
            Strands best = {totals[s].best}, swapped = {.strand = {best.strand[1], best.strand[0]}};
            values[s] = (Strands){OWN(larger)(best.both, swapped.both)}.strand[0];
        }
        OWN(write_group)((REAL *)block.best + GROUP * group, block.searched, values, block.motifs);
    }
}

TARGET static void OWN(score_block)(const Block *block) {
    int step = CHUNK - block->overlap, chunks = (block->length - block->overlap + step - 1) / step;
    FLUSH_DENORMALS;
    OWN(fill_tables)(block, chunks);
    OWN(score_groups)(block, chunks);
    KEEP_DENORMALS;
}

#undef Vector
#undef Half
#undef Lane
#undef Bits
#undef Totals
#undef MOTIFS
