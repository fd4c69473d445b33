/* The histogram bins of a strip of scores' bits. Compiled for each back end (see backends.h), and
 * left to the compiler's vectoriser. Scores below the range take the `spare` lowest bins in turn,
 * so that no one counter becomes a queue. */

TARGET static void NAMED(find_bins)(const int32_t *restrict bits, int32_t *restrict bins, int count,
                                    int shift, int32_t origin, int32_t spare, int32_t top) {
    for (int at = 0; at < count; at += 16) __builtin_prefetch(bits + at + 512);
    for (int at = 0; at < count; at++) {
        int32_t bin = ((bits[at] + (1 << shift >> 1)) >> shift) - origin, floor = at & (spare - 1);
        bin = bin > floor ? bin : floor;
        bins[at] = bin < top ? bin : top;
    }
}
