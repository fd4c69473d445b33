/* Picks out the scores of a strip that reach some histogram bin. Compiled for each back end (see
 * backends.h). Counting takes one score at a time, so it pays to drop the others eight at a time. */

#ifndef BINS_H
#define BINS_H

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { STRIP_BITS = 10, STRIP = 1 << STRIP_BITS };

typedef struct {
    int32_t origin, shift, top;  /* a score's bin is (bits - origin) >> shift, from 0 to top */
    const int32_t *set_bits;     /* (256, 8): for each byte, the places of its ones come first */
} Bins;

#endif

/* Writes bin * STRIP + place for each score from bin `lowest` up, and gives their number. */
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
