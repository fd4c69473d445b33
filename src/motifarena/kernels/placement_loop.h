/* The best placement, by Ncor, of one query against a block of targets of one length.
 *
 * Each lane holds a target. A motif is (length, channels) coordinates whose dot product is that
 * of its centred frequencies, and (length + 1, 2) running sums: of the squared coordinates, and
 * of the channel that marks empty positions. A block adds the axes (strand, lane) to both. */

#ifndef PLACEMENT_TYPES
#define PLACEMENT_TYPES
#define BLOCK_LANES 16
#define TIE 1e-12      /* scores this close differ by rounding alone */
#define CONSTANT 1e-15 /* a window with no more variance than this is constant */

typedef struct {
    const double *coordinates, *sums;
    int length;
} Profile;

typedef struct {
    int channels, strands, min_overlap;
} Search;
#endif

#define Doubles NAMED(Doubles)
#define Mask NAMED(Mask)
#define VECTORS (BLOCK_LANES * 8 / VECTOR_BYTES)
#define SELECT(mask, yes, no) ((Doubles)(((mask) & (Mask)(yes)) | (~(mask) & (Mask)(no))))
#define ABSOLUTE(x) ((Doubles)((Mask)(x) & INT64_MAX))

typedef double Doubles __attribute__((vector_size(VECTOR_BYTES), aligned(8)));
typedef int64_t Mask __attribute__((vector_size(VECTOR_BYTES)));

/* Keeps, in each lane, the better of its best so far and this offset on either strand.
 * Scores are Ncor times its absolute value, which orders alike and needs no square root. */
TARGET INLINE void NAMED(try_offset)(Profile query, Profile block, Search search, int offset,
                                     int overlap, Doubles *best, Doubles *placement) {
    const int query_start = offset > 0 ? offset : 0, block_start = query_start - offset;
    const double *ours = query.coordinates + query_start * search.channels;
    const Doubles *theirs =
        (const Doubles *)block.coordinates + block_start * search.channels * 2 * VECTORS;
    Doubles products[2 * VECTORS] = {0};
    for (int cell = 0; cell < overlap * search.channels; cell++, theirs += 2 * VECTORS)
        for (int v = 0; v < 2 * VECTORS; v++) products[v] += ours[cell] * theirs[v];

    const double *from = query.sums + 2 * query_start, *to = from + 2 * overlap;
    const double empty = to[1] - from[1], per_position = 1.0 / overlap;
    const double variance = to[0] - from[0] - empty * empty * per_position;
    const double share = (double)overlap / (query.length + block.length - overlap);
    const double scale = variance > CONSTANT ? share * share / variance : 0;
    const Doubles *before = (const Doubles *)block.sums + block_start * 4 * VECTORS;
    const Doubles *after = before + overlap * 4 * VECTORS, zero = {0};

#pragma GCC unroll 16
    for (int v = 0; v < 2 * VECTORS; v++) {
        const int strand = v / VECTORS, slot = v % VECTORS;
        if (strand == search.strands) break;
        Doubles covariance = products[v], variances = after[v] - before[v];
        if (search.channels == 4) {
            const Doubles empties = after[2 * VECTORS + v] - before[2 * VECTORS + v];
            covariance -= empties * empty * per_position;
            variances -= empties * empties * per_position;
        }
        Doubles score = covariance * ABSOLUTE(covariance) * scale / variances;
        score = SELECT((Mask)(variances > CONSTANT), score, zero);
        const Mask better = (Mask)(score > best[slot] + TIE);
        best[slot] = SELECT(better, score, best[slot]);
        placement[slot] = SELECT(better, zero + (double)(2 * offset + strand), placement[slot]);
    }
}

TARGET INLINE int NAMED(any_below)(const Doubles *values, double limit) {
    Mask below = {0};
    int64_t any = 0;
    for (int v = 0; v < VECTORS; v++) below |= (Mask)(values[v] < limit);
    for (int lane = 0; lane < VECTOR_BYTES / 8; lane++) any |= below[lane];
    return any != 0;
}

/* Offsets come in the order that settles ties: larger overlaps first, then smaller offsets. */
TARGET static void NAMED(place_block)(Profile query, Profile block, Search search,
                                      double *restrict scores, double *restrict placements) {
    Doubles *best = (Doubles *)scores, *placement = (Doubles *)placements;
    const int shorter = query.length < block.length ? query.length : block.length;
    for (int lane = 0; lane < BLOCK_LANES; lane++) scores[lane] = -2;

    for (int overlap = shorter; overlap == shorter || overlap >= search.min_overlap; overlap--) {
        /* Ncor cannot exceed the share of the span that overlaps. */
        const double share = (double)overlap / (query.length + block.length - overlap);
        if (!NAMED(any_below)(best, share * share)) return;
        const int first = overlap - block.length, last = query.length - overlap;
        const int step = overlap == shorter ? 1 : last - first;
        for (int offset = first; offset <= last; offset += step)
            NAMED(try_offset)(query, block, search, offset, overlap, best, placement);
    }
}

#undef Doubles
#undef Mask
#undef VECTORS
#undef SELECT
#undef ABSOLUTE
