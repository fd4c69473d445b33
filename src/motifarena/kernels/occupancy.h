/* The occupancy loop, compiled for each back end (see backends.h) and precision.
 *
 * A vector holds a block of motifs of one length: forward strands in its lower half, reverse
 * strands in its upper. The motifs are cut into chunks of four columns, each with a table of
 * one vector per 4-mer ("word"), so a window costs one load and one multiply per chunk.
 * Four sequences go through together, their words interleaved. */

#ifndef OCCUPANCY_H
#define OCCUPANCY_H

#ifdef __x86_64__
#include <xmmintrin.h>
/* Denormals are a hundred times slower on some CPUs, and scores that small are redone anyway. */
#define FLUSH_DENORMALS unsigned saved_mode = _mm_getcsr(); _mm_setcsr(saved_mode | 0x8040)
#define KEEP_DENORMALS _mm_setcsr(saved_mode)
#else
#define FLUSH_DENORMALS
#define KEEP_DENORMALS
#endif

enum {
    WORD = 4,       /* bases in a word, and columns in a chunk */
    NO_WORD = 256,  /* holds an unknown letter or runs off the end; its table rows are zero */
    WORD_STEP = 8,  /* words are stored times this, which saves a shift in every address */
    GROUP = 4,      /* sequences scored together */
    AHEAD = 4       /* groups between a prefetch and its use */
};

enum { SUM, BEST, BEST_START };

typedef struct {
    const void *columns;    /* (length, 4) vectors */
    void *tables;           /* room for NO_WORD + 1 vectors a chunk */
    int length, motifs, statistic;
    const uint16_t *words;  /* (positions, GROUP) */
    const int64_t *bounds;  /* where each group's positions start in `words` */
    ptrdiff_t groups;
    int skip_first, skip_last;  /* windows to leave out */
    const void *ends;           /* NULL, or half-vectors to add in their place... */
    const uint32_t *end_rows;   /* ...two for each sequence */
    void *out;                  /* (motifs, groups * GROUP) */
} Block;

#endif

#ifndef REAL
#define REAL float
#include "occupancy.h"
#undef REAL
#define REAL double
#include "occupancy.h"
#undef REAL
#else

#define OWN(name) NAMED(PASTE(name, REAL))
#define Vector OWN(Vector)
#define Half OWN(Half)
#define MOTIFS ((int)(VECTOR_BYTES / 2 / sizeof(REAL)))
#define EACH(s) _Pragma("GCC unroll 4") for (int s = 0; s < GROUP; s++)

typedef REAL Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef REAL Half __attribute__((vector_size(VECTOR_BYTES / 2)));

/* Chunks share their rows in pairs: a word's cache line, once loaded, serves both. */
TARGET INLINE Vector *OWN(row)(void *tables, int chunk, int chunks, size_t word) {
    Vector *pair = (Vector *)tables + (chunk & ~1) * (NO_WORD + 1) + (chunk & 1);
    size_t width = (chunk | 1) < chunks ? 2 : 1;
    return (Vector *)((char *)pair + word * (width * VECTOR_BYTES / WORD_STEP));
}

/* The last chunk ends with the motif, overlapping the one before, so no word leaves its window. */
TARGET static void OWN(fill_tables)(const Block *block, int chunks, int width) {
    const Vector *columns = block->columns, zero = {0};
    Vector rows[NO_WORD + 1];
    for (int chunk = 0; chunk < chunks; chunk++) {
        int start = chunk < chunks - 1 ? WORD * chunk : block->length - width, count = 1;
        rows[0] = zero + 1;
        for (int column = start; column < start + width; column++, count *= 4)
            for (int word = 4 * count - 1; word >= 0; word--)
                rows[word] = column < WORD * chunk
                                 ? rows[word / 4]
                                 : rows[word / 4] * columns[4 * column + word % 4];
        for (int word = 0; word < count; word++)
            *OWN(row)(block->tables, chunk, chunks, word * WORD_STEP) = rows[word];
        *OWN(row)(block->tables, chunk, chunks, NO_WORD * WORD_STEP) = zero;
    }
}

TARGET INLINE void OWN(multiply)(Vector product[GROUP], void *tables, int chunks,
                                 const uint16_t *first, const uint16_t *last) {
    EACH(s) product[s] = *OWN(row)(tables, chunks - 1, chunks, last[s]);
    for (int chunk = 0; chunk < chunks - 1; chunk++)
        EACH(s) product[s] *= *OWN(row)(tables, chunk, chunks, first[chunk * WORD * GROUP + s]);
}

TARGET INLINE void OWN(sum_windows)(const Block *shared, int chunks, int last_chunk) {
    const Block block = *shared;
    const Half *ends = block.ends;
    for (ptrdiff_t group = 0; group < block.groups; group++) {
        ptrdiff_t start = block.bounds[group] + block.skip_first;
        ptrdiff_t stop = block.bounds[group + 1] - block.skip_last - last_chunk;
        const uint32_t *end_rows = ends ? block.end_rows + 2 * GROUP * group : NULL;
        if (ends && group + AHEAD < block.groups) {
            const uint16_t *next = block.words + GROUP * (block.bounds[group + AHEAD] + block.skip_first);
            for (ptrdiff_t at = 0; at < stop - start + last_chunk + 8; at += 8)
                __builtin_prefetch(next + GROUP * at);
            _Pragma("GCC unroll 8") for (int end = 0; end < 2 * GROUP; end++)
                __builtin_prefetch(ends + end_rows[2 * GROUP * AHEAD + end]);
        }

        Vector sum[GROUP] = {{0}}, product[GROUP];
        for (ptrdiff_t at = start; at < stop; at++) {
            const uint16_t *words = block.words + GROUP * at;
            OWN(multiply)(product, block.tables, chunks, words, words + GROUP * last_chunk);
            EACH(s) sum[s] += product[s];
        }

        Half total[GROUP];
        EACH(s) {
            union { Vector both; Half strand[2]; } split = {sum[s]};
            total[s] = split.strand[0] + split.strand[1];
            if (ends) total[s] += ends[end_rows[2 * s]] + ends[end_rows[2 * s + 1]];
        }
        _Pragma("GCC unroll 8") for (int motif = 0; motif < MOTIFS; motif++)
            if (motif < block.motifs)
                EACH(s) ((REAL *)block.out)[GROUP * (motif * block.groups + group) + s] = total[s][motif];
    }
}

/* A later window must beat the best by more than rounding, so equal windows go to the first. */
TARGET static void OWN(best_windows)(const Block *block, int chunks, int last_chunk) {
    typedef __typeof__((Half){0} > (Half){0}) Mask;
    for (ptrdiff_t group = 0; group < block->groups; group++) {
        Half best[GROUP] = {{0}};
        Mask best_start[GROUP] = {{0}};
        Vector product[GROUP];
        int windows = block->bounds[group + 1] - block->bounds[group] - last_chunk;
        for (int start = 0; start < windows; start++) {
            const uint16_t *words = block->words + GROUP * (block->bounds[group] + start);
            OWN(multiply)(product, block->tables, chunks, words, words + GROUP * last_chunk);
            EACH(s) for (int strand = 0; strand < 2; strand++) {
                union { Vector both; Half strand[2]; } split = {product[s]};
                Mask better = split.strand[strand] > best[s] * (REAL)(1 + 1e-13);
                best[s] = (Half)(((Mask)split.strand[strand] & better) | ((Mask)best[s] & ~better));
                best_start[s] = (start & better) | (best_start[s] & ~better);
            }
        }
        for (int motif = 0; motif < block->motifs; motif++)
            EACH(s) ((REAL *)block->out)[GROUP * (motif * block->groups + group) + s] =
                block->statistic == BEST ? best[s][motif] : best_start[s][motif];
    }
}

TARGET static void OWN(score_block)(const Block *block) {
    int chunks = (block->length + WORD - 1) / WORD;
    int width = block->length < WORD ? block->length : WORD, last_chunk = block->length - width;
    FLUSH_DENORMALS;
    OWN(fill_tables)(block, chunks, width);
    if (block->statistic != SUM) OWN(best_windows)(block, chunks, last_chunk);
    /* A constant count lets the compiler unroll the chunks. */
    else if (chunks == 2) OWN(sum_windows)(block, 2, last_chunk);
    else if (chunks == 3) OWN(sum_windows)(block, 3, last_chunk);
    else if (chunks == 4) OWN(sum_windows)(block, 4, last_chunk);
    else if (chunks == 5) OWN(sum_windows)(block, 5, last_chunk);
    else if (chunks == 6) OWN(sum_windows)(block, 6, last_chunk);
    else OWN(sum_windows)(block, chunks, last_chunk);
    KEEP_DENORMALS;
}

#undef OWN
#undef Vector
#undef Half
#undef MOTIFS
#undef EACH
#endif
