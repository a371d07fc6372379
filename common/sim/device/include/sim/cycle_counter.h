/// @file
/// Makes x86's `__rdtsc` and `__rdtscp` read simulated time, in C files too.
#pragma once

/// @cond CUDA
#ifdef __cplusplus
extern "C" unsigned long long streams_sim_read_cycles(unsigned* processor);
#else
unsigned long long streams_sim_read_cycles(unsigned* processor);
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler's intrinsics are built on these.
#define __builtin_ia32_rdtsc() streams_sim_read_cycles((unsigned*)0)
#define __builtin_ia32_rdtscp(processor) streams_sim_read_cycles(processor)
// NOLINTEND(bugprone-reserved-identifier)
/// @endcond
