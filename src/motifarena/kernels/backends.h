/* Compiles one loop for each instruction set, and picks among them at run time.
 *
 *     #define LOOP "my_loop.h"
 *     #include "backends.h"
 *
 * includes my_loop.h once per back end, with VECTOR_BYTES set. The loop marks its functions
 * TARGET and names them NAMED(f); DISPATCH(backend, f, ...) then calls the right one.
 * Back ends are numbered as in backends.py. */

#include <stddef.h>
#include <stdint.h>

#define PASTE_(a, b) a##_##b
#define PASTE(a, b) PASTE_(a, b)
#define NAMED(name) PASTE(name, BACKEND)
#define INLINE static inline __attribute__((always_inline))

#define BACKEND baseline
#define VECTOR_BYTES 16
#define TARGET
#include LOOP
#undef BACKEND
#undef VECTOR_BYTES
#undef TARGET

#ifdef __x86_64__

#define BACKEND avx2
#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2")))
#include LOOP
#undef BACKEND
#undef VECTOR_BYTES
#undef TARGET

/* EMULATE_AVX512 builds the 64-byte loop from AVX2, to test it on a CPU without AVX-512. */
#define BACKEND avx512
#define VECTOR_BYTES 64
#ifdef EMULATE_AVX512
#define TARGET __attribute__((target("avx2")))
#else
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl")))
#endif
#include LOOP
#undef BACKEND
#undef VECTOR_BYTES
#undef TARGET

#define DISPATCH(backend, name, ...)                  \
    ((backend) == 2   ? name##_avx512(__VA_ARGS__)    \
     : (backend) == 1 ? name##_avx2(__VA_ARGS__)      \
                      : name##_baseline(__VA_ARGS__))
#else
#define DISPATCH(backend, name, ...) name##_baseline(__VA_ARGS__)
#endif
