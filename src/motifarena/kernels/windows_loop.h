/* The sieve of windows.py: one table row for every four bases, one byte a lane.
 * Included once per back end by backends.h. */

#ifndef SIEVE_SHARED
#define SIEVE_SHARED
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#define STRIDE 4 /* steps that share one branch */

typedef struct {
    uint64_t lanes; /* a bit for each lane that passed */
    int64_t step;
} Survivors;
#endif

typedef uint8_t NAMED(Losses) __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
#define Losses NAMED(Losses)

/* Four codes to a byte, the first in its lowest bits. An unknown base becomes A. */
TARGET static void NAMED(pack_words)(const uint8_t *codes, size_t count, uint8_t *restrict words) {
    for (size_t i = 0; i < count; i++) {
        uint32_t four;
        memcpy(&four, codes + 4 * i, 4);
        words[i] = (four & 0x03030303u) * 0x01041040u >> 24;
    }
}

/* A bit for each lane whose top bit is clear. */
TARGET INLINE uint64_t NAMED(passing)(const Losses *failed) {
    uint64_t mask = 0;
#if VECTOR_BYTES >= 32
    for (int half = 0; half < VECTOR_BYTES / 32; half++) {
        __m256i lanes = _mm256_loadu_si256((const __m256i *)failed + half);
        mask |= (uint64_t)(uint32_t)~_mm256_movemask_epi8(lanes) << 32 * half;
    }
#else
    for (int half = 0; half < 2; half++) {
        uint64_t lanes;
        memcpy(&lanes, (const uint8_t *)failed + 8 * half, 8);
        mask |= (~lanes & 0x8080808080808080u) * 0x0002040810204081u >> 56 << 8 * half;
    }
#endif
    return mask;
}

/* No entry is above 128, so a sum sets its top bit before it can wrap, and `failed` keeps it. */
TARGET INLINE size_t NAMED(sift_depth)(const Losses *table, size_t depth, const uint8_t *words,
                                       size_t steps, Survivors *restrict survivors) {
    size_t count = 0;
    for (size_t step = 0; step < steps; step += STRIDE) {
        Losses failed[STRIDE], all_failed = ~(Losses){0};
#pragma GCC unroll 4
        for (size_t i = 0; i < STRIDE; i++) {
            Losses sum = failed[i] = table[words[step + i] * depth];
            for (size_t word = 1; word < depth; word++) {
                sum += table[words[step + i + word] * depth + word];
                failed[i] |= sum;
            }
            all_failed &= failed[i];
        }
        if (__builtin_expect(!NAMED(passing)(&all_failed), 1)) continue;
#pragma GCC unroll 4
        for (size_t i = 0; i < STRIDE; i++) {
            uint64_t lanes = NAMED(passing)(&failed[i]);
            survivors[count] = (Survivors){lanes, step + i};
            count += lanes != 0;
        }
    }
    return count;
}

/* `table` is (256, depth, lanes), and `steps` a multiple of STRIDE. Common depths are unrolled. */
TARGET static size_t NAMED(sift)(const uint8_t *table, size_t depth, const uint8_t *words,
                                 size_t steps, Survivors *survivors) {
#define SIFT(depth) NAMED(sift_depth)((const Losses *)table, depth, words, steps, survivors)
    switch (depth) {
        case 2: return SIFT(2);
        case 3: return SIFT(3);
        case 4: return SIFT(4);
        case 5: return SIFT(5);
        case 6: return SIFT(6);
        default: return SIFT(depth);
    }
#undef SIFT
}

#undef Losses
