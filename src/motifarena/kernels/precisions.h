/* Compiles one loop in single and in double precision, for each back end.
 *
 *     #define REAL_LOOP "my_loop.h"
 *     #define LOOP "precisions.h"
 *     #include "backends.h"
 *
 * includes my_loop.h with REAL set. The loop names its functions OWN(f), which is f_float or
 * f_double to DISPATCH. */

#ifndef PRECISIONS_H
#define PRECISIONS_H

#define OWN(name) NAMED(PASTE(name, REAL))

/* Denormals are a hundred times slower on some CPUs, and scores that small are redone anyway. */
#ifdef __x86_64__
#include <immintrin.h>
#define FLUSH_DENORMALS unsigned saved_mode = _mm_getcsr(); _mm_setcsr(saved_mode | 0x8040)
#define KEEP_DENORMALS _mm_setcsr(saved_mode)
#else
#define FLUSH_DENORMALS
#define KEEP_DENORMALS
#endif

#endif

#define REAL float
#include REAL_LOOP
#undef REAL

#define REAL double
#include REAL_LOOP
#undef REAL
