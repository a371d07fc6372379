/// @file
/// Lets a kernel keep its values in registers across its accesses.
///
/// g++ takes each access hook for a call, which may change most registers. But with `-fipa-ra`,
/// which only kernels have, it goes by the hook's definition. These say what the code changes that
/// compiler/src/inline_hooks.cpp puts in their place. They are never called, and must be
/// compiled before any kernel.
#pragma once

/// @cond CUDA
#if defined(__x86_64__) && !defined(__AVX__) && !defined(__code_model_large__)
#define STREAMS_SIM_LIGHT_HOOK(name)                                                               \
  extern "C" [[gnu::no_sanitize_thread, gnu::used, gnu::no_reorder, gnu::optimize("ipa-ra")]] void \
  __builtin___tsan_##name(void*) noexcept {                                                        \
    __asm__ volatile("" ::                                                                         \
                         : "rax", "rdx", "rsi", "rdi", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4",     \
                           "xmm5", "xmm6", "xmm7", "st", "st(1)", "st(2)", "st(3)", "st(4)",       \
                           "st(5)", "st(6)", "st(7)", "mm0", "mm1", "mm2", "mm3", "mm4", "mm5",    \
                           "mm6", "mm7", "cc", "memory");                                          \
  }
#define STREAMS_SIM_LIGHT_HOOKS(bytes) \
  STREAMS_SIM_LIGHT_HOOK(read##bytes) STREAMS_SIM_LIGHT_HOOK(write##bytes)

STREAMS_SIM_LIGHT_HOOKS(1)
STREAMS_SIM_LIGHT_HOOKS(2)
STREAMS_SIM_LIGHT_HOOKS(4)
STREAMS_SIM_LIGHT_HOOKS(8)
STREAMS_SIM_LIGHT_HOOKS(16)
#undef STREAMS_SIM_LIGHT_HOOKS
#undef STREAMS_SIM_LIGHT_HOOK
#endif
/// @endcond
