/// @file
/// Sends a program's `memcpy`, `memmove`, `memset` and `memcmp` through the simulator, since the
/// compiler puts no hooks into the C library. It is included before anything else, in C files too.
#pragma once

/// @cond CUDA
#ifdef __cplusplus
#define STREAMS_SIM_BULK(result, name, ...) \
  extern "C" result name(__VA_ARGS__) noexcept __asm__("streams_sim_" #name)
// The standard library's algorithms use these spellings, which would be expanded in place.
#define __builtin_memcpy(...) ::memcpy(__VA_ARGS__)
#define __builtin_memmove(...) ::memmove(__VA_ARGS__)
#define __builtin_memset(...) ::memset(__VA_ARGS__)
#define __builtin_memcmp(...) ::memcmp(__VA_ARGS__)
#else
#define STREAMS_SIM_BULK(result, name, ...) result name(__VA_ARGS__) __asm__("streams_sim_" #name)
#endif

STREAMS_SIM_BULK(void*, memcpy, void*, const void*, __SIZE_TYPE__);
STREAMS_SIM_BULK(void*, memmove, void*, const void*, __SIZE_TYPE__);
STREAMS_SIM_BULK(void*, memset, void*, int, __SIZE_TYPE__);
STREAMS_SIM_BULK(int, memcmp, const void*, const void*, __SIZE_TYPE__);
STREAMS_SIM_BULK(void, count_streamed_bytes, __SIZE_TYPE__);
#undef STREAMS_SIM_BULK

// x86's streaming stores get no hooks either. They become plain stores, and cost what memcpy does.
#define STREAMS_SIM_STREAM(to, value) (count_streamed_bytes(sizeof(*(to))), (void)(*(to) = (value)))
#define __builtin_ia32_movnti(to, value) STREAMS_SIM_STREAM(to, value)
#define __builtin_ia32_movnti64(to, value) STREAMS_SIM_STREAM(to, value)
#define __builtin_ia32_movntdq(to, value) STREAMS_SIM_STREAM(to, value)
#define __builtin_ia32_movntdq256(to, value) STREAMS_SIM_STREAM(to, value)
/// @endcond
