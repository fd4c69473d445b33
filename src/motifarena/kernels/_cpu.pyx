"""What this CPU can run."""

cdef extern from *:
    """
    static int cpu_backends(void) {
    #ifdef __x86_64__
        if (!__builtin_cpu_supports("avx2")) return 1;
    #ifdef EMULATE_AVX512
        return 3;
    #endif
        return 2 + (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")
                    && __builtin_cpu_supports("avx512vl"));
    #else
        return 1;
    #endif
    }
    """
    int cpu_backends()


def backend_count():
    return cpu_backends()
