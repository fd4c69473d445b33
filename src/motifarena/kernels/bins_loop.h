/* The loops over a histogram's scores and bins, compiled for each back end (see backends.h).
 * `p` and `c` are the bins' counts of positives and of controls. */

#ifndef BINS_H
#define BINS_H

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { STRIP_BITS = 10, STRIP = 1 << STRIP_BITS /* scores */, BLOCK = 256 /* bins */ };

typedef struct {
    int32_t origin, shift, top;  /* a score's bin is (bits - origin) >> shift, from 0 to top */
    const int32_t *set_bits;     /* (256, 8): for each byte, the places of its ones come first */
} Bins;

typedef struct { double twice_wins, ties, squares, facing; } BlockSums;

#endif

/* Writes bin * STRIP + place for each score from bin `lowest` up, and gives their number.
 * Counting takes one score at a time, so it pays to drop the others a vector at a time. */
TARGET static int NAMED(find_bins)(const Bins *given, const int32_t *bits, ptrdiff_t count, int32_t lowest,
                                   int32_t *found) {
    const Bins bins = *given;
    int32_t *next = found;
    ptrdiff_t at = 0;
#if VECTOR_BYTES == 64 && !defined(EMULATE_AVX512)
    typedef int32_t Sixteen __attribute__((vector_size(64), aligned(4)));
    Sixteen places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (; at + 16 <= count; at += 16, places += 16) {
        __builtin_prefetch(bits + at + STRIP);
        __m512i bin = (__m512i)((*(const Sixteen *)(bits + at) - bins.origin) >> bins.shift);
        bin = _mm512_min_epi32(_mm512_max_epi32(bin, (__m512i){0}), _mm512_set1_epi32(bins.top));
        __mmask16 reach = _mm512_cmpge_epi32_mask(bin, _mm512_set1_epi32(lowest));
        __m512i both = (__m512i)((Sixteen)bin << STRIP_BITS | places);
        *(Sixteen *)next = (Sixteen)_mm512_mask_compress_epi32(both, reach, both);
        next += __builtin_popcount(reach);
    }
#elif VECTOR_BYTES >= 32
    typedef int32_t Eight __attribute__((vector_size(32), aligned(4)));
    Eight places = {0, 1, 2, 3, 4, 5, 6, 7}, top = (Eight){0} + bins.top;
    for (; at + 8 <= count; at += 8, places += 8) {
        __builtin_prefetch(bits + at + STRIP);
        Eight bin = (*(const Eight *)(bits + at) - bins.origin) >> bins.shift;
        bin = (Eight)_mm256_min_epi32(_mm256_max_epi32((__m256i)bin, (__m256i){0}), (__m256i)top);
        size_t reach = (unsigned)_mm256_movemask_ps((__m256)(lowest - 1 - bin));
        Eight order = ((const Eight *)bins.set_bits)[reach], both = bin << STRIP_BITS | places;
        *(Eight *)next = (Eight)_mm256_permutevar8x32_epi32((__m256i)both, (__m256i)order);
        next += __builtin_popcountl(reach);
    }
#endif
    /* Two loops: the compiler vectorises the first, and the second has no branch to mispredict. */
    int32_t *all = next;
    int left = count - at;
    for (int k = 0; k < left; k++) {
        int32_t bin = (bits[at + k] - bins.origin) >> bins.shift;
        bin = bin > 0 ? bin : 0;
        all[k] = (bin < bins.top ? bin : bins.top) << STRIP_BITS | ((int)at + k);
    }
    for (int k = 0; k < left; k++) {
        int32_t both = *next = all[k];
        next += both >= lowest << STRIP_BITS;
    }
    return next - found;
}

/* What a block of bins adds to the rank sums, given the counts above each bin. The bin below is read
 * too. Every back end has as many lanes, so that all round alike. */
TARGET static BlockSums NAMED(sum_block)(const uint32_t *p, const uint32_t *c, const uint32_t *p_above,
                                         const uint32_t *c_above) {
    enum { LANES = 16 };
    double wins[LANES] = {0}, ties[LANES] = {0}, squares[LANES] = {0}, facing[LANES] = {0};
    for (int first = 0; first < BLOCK; first += LANES)
        _Pragma("GCC unroll 1") for (int lane = 0; lane < LANES; lane++) {
            ptrdiff_t bin = first + lane;
            double positives = (int32_t)p[bin], controls = (int32_t)c[bin];
            double twice_p = (int32_t)(2 * p_above[bin] + p[bin]), twice_c = (int32_t)(2 * c_above[bin] + c[bin]);
            double across = positives * (int32_t)c[bin - 1] + controls * (int32_t)p[bin - 1];
            wins[lane] += controls * twice_p;
            ties[lane] += positives * controls;
            squares[lane] += controls * twice_p * twice_p + positives * twice_c * twice_c;
            facing[lane] = across > facing[lane] ? across : facing[lane];
        }
    BlockSums sums = {0};
    for (int lane = 0; lane < LANES; lane++) {
        sums.twice_wins += wins[lane], sums.ties += ties[lane], sums.squares += squares[lane];
        sums.facing = facing[lane] > sums.facing ? facing[lane] : sums.facing;
    }
    return sums;
}

/* Marks the bins with over `ties` tied pairs, or over `facing` across their lower edge. Gives the
 * tied pairs of the others. */
TARGET static int64_t NAMED(mark_full)(const uint32_t *p, const uint32_t *c, ptrdiff_t count, int64_t ties,
                                       int64_t facing, uint8_t *restrict marks) {
    int64_t others = 0;
    marks[0] = 1;
    for (ptrdiff_t bin = 1; bin < count; bin++) {
        int64_t tied = (uint64_t)p[bin] * c[bin];
        int64_t across = (uint64_t)p[bin] * c[bin - 1] + (uint64_t)c[bin] * p[bin - 1];
        int64_t is_full = (tied > ties) | (across > facing);
        marks[bin] = is_full;
        others += tied & (is_full - 1);
    }
    return others;
}
