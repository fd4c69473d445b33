/* Denormals are a hundred times slower on some CPUs, and scores that small are redone anyway. */

#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#define FLUSH_DENORMALS unsigned saved_mode = _mm_getcsr(); _mm_setcsr(saved_mode | 0x8040)
#define KEEP_DENORMALS _mm_setcsr(saved_mode)
#else
#define FLUSH_DENORMALS
#define KEEP_DENORMALS
#endif
