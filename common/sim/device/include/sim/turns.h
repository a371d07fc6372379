/// @file
/// How one device thread gives way to another.
///
/// The executor decides who goes next and returns, and the jump then stands in the kernel itself.
/// A processor predicts each return from the calls that it has seen, so returning through another
/// thread's calls would cost many times as much as all the rest.
#pragma once

/// @cond CUDA
namespace streams_sim {

/// Where a thread's registers are to be kept, and those to go on with. The two may be the same.
struct Turn {
  void** from;
  void** to;
};

#if defined(__x86_64__)
[[gnu::always_inline]] inline void hand_over(Turn turn) {
  // The compiler keeps all other registers on the stack, as far as it still needs them. Most
  // threads go on where this one stops, and a comparison is quicker than an indirect jump.
  __asm__ volatile __inline__(
      "leaq 1f(%%rip), %%rcx; movq %%rcx, (%0); movq %%rsp, 8(%0); movq %%rbp, 16(%0);"
      "movq 8(%1), %%rsp; movq 16(%1), %%rbp; cmpq %%rcx, (%1); je 1f; jmp *(%1); 1:"
      : "+a"(turn.from), "+d"(turn.to)
      :
      : "rbx", "rcx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
        "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
        "xmm12", "xmm13", "xmm14", "xmm15",
#ifdef __AVX512F__
        "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25",
        "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5",
        "k6", "k7",
#endif
        "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "cc", "memory");
}
#else
/// The executor has made the switch itself.
inline void hand_over(Turn /*turn*/) {}
#endif

}  // namespace streams_sim
/// @endcond
