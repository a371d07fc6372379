/// @file
/// The instructions are named, because a compiler may swap operands, and so pass on another NaN.

#include "lane_functions.hpp"

#include <array>
#include <cmath>

namespace streams::sim::executor::batch {
namespace {

template <class Out, class In, auto Function>
void one_by_one(void* out, const void* left, const void* right, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    In a;
    In b;
    __builtin_memcpy(&a, static_cast<const char*>(left) + (i * sizeof a), sizeof a);
    __builtin_memcpy(&b, static_cast<const char*>(right) + (i * sizeof b), sizeof b);
    static_cast<Out*>(out)[i] = Function(a, b);
  }
}

template <class Out, class In>
Out cast(In value, In /*same*/) {
  return static_cast<Out>(value);
}

template <class Out, class In>
constexpr LaneFunction casting = one_by_one<Out, In, cast<Out, In>>;

template <class T, T (*Function)(T)>
T of_one(T value, T /*same*/) {
  return Function(value);
}

/// A compiler that sees `fmin` or `fmax` may swap the operands, which decides a zero's sign.
template <class T, T (*Function)(T, T)>
T in_order(T left, T right) {
  T (*const volatile unknown)(T, T) = Function;
  return unknown(left, right);
}

std::uint64_t product(std::uint64_t a, std::uint64_t b) { return a * b; }
std::int64_t shifted(std::int64_t value, std::int64_t bits) { return value >> (bits & 63); }

// The left operand is in ymm0, or its half xmm0, and the right one in ymm1. The sizes are those
// that one instruction reads and writes.
#if defined(__x86_64__)
// clang-format off
#define STREAMS_VECTORS(instruction, in, in_bytes, out, out_bytes, lanes) \
  [](void* to, const void* left, const void* right, std::size_t count) {  \
    __asm__ volatile(                                                     \
        "1: .irp at, 0, 1, 2, 3\n"                                        \
        "  vmovups \\at * " #in_bytes "(%1), %%" #in "0\n"                \
        "  vmovups \\at * " #in_bytes "(%2), %%" #in "1\n"                \
        instruction "\n"                                                  \
        "  vmovups %%" #out "0, \\at * " #out_bytes "(%0)\n"              \
        ".endr\n"                                                         \
        "addq $4 * " #out_bytes ", %0\n"                                  \
        "addq $4 * " #in_bytes ", %1\n"                                   \
        "addq $4 * " #in_bytes ", %2\n"                                   \
        "subq $4 * " #lanes ", %3\n"                                      \
        "jg 1b\n"                                                         \
        "vzeroupper"                                                      \
        : "+r"(to), "+r"(left), "+r"(right), "+r"(count)                  \
        :                                                                 \
        : "xmm0", "xmm1", "cc", "memory");                                \
  }
// clang-format on
#else
#define STREAMS_VECTORS(...) nullptr
#endif
#define STREAMS_BINARY(name, lanes) \
  LaneFunction(STREAMS_VECTORS(#name " %%ymm1, %%ymm0, %%ymm0", ymm, 32, ymm, 32, lanes))
#define STREAMS_UNARY(name, lanes) \
  LaneFunction(STREAMS_VECTORS(#name " %%ymm1, %%ymm0", ymm, 32, ymm, 32, lanes))
#define STREAMS_WIDENING(name) \
  LaneFunction(STREAMS_VECTORS(#name " %%xmm1, %%ymm0", xmm, 16, ymm, 32, 4))
#define STREAMS_NARROWING(name) \
  LaneFunction(STREAMS_VECTORS(#name " %%ymm1, %%xmm0", ymm, 32, xmm, 16, 4))

struct KnownMath {
  std::uintptr_t address;
  MathFunction function;
};

template <class T, T (*Function)(T)>
KnownMath known() {
  return {reinterpret_cast<std::uintptr_t>(Function),
          {one_by_one<T, T, of_one<T, Function>>, sizeof(T), false}};
}

template <class T, T (*Function)(T, T)>
KnownMath known() {
  return {reinterpret_cast<std::uintptr_t>(Function),
          {one_by_one<T, T, in_order<T, Function>>, sizeof(T), true}};
}

}  // namespace

bool has_lane_functions() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

LaneFunction integer_function(Operator how, bool is_wide) {
  switch (how) {
    case Operator::Add:
      return is_wide ? STREAMS_BINARY(vpaddq, 4) : STREAMS_BINARY(vpaddd, 8);
    case Operator::Subtract:
      return is_wide ? STREAMS_BINARY(vpsubq, 4) : STREAMS_BINARY(vpsubd, 8);
    case Operator::Multiply:
      return is_wide ? one_by_one<std::uint64_t, std::uint64_t, product>
                     : STREAMS_BINARY(vpmulld, 8);
    case Operator::And:
      return is_wide ? STREAMS_BINARY(vpand, 4) : STREAMS_BINARY(vpand, 8);
    case Operator::Or:
      return is_wide ? STREAMS_BINARY(vpor, 4) : STREAMS_BINARY(vpor, 8);
    case Operator::Xor:
      return is_wide ? STREAMS_BINARY(vpxor, 4) : STREAMS_BINARY(vpxor, 8);
    case Operator::ShiftLeft:
      return is_wide ? STREAMS_BINARY(vpsllvq, 4) : STREAMS_BINARY(vpsllvd, 8);
    case Operator::ShiftRight:
      return is_wide ? STREAMS_BINARY(vpsrlvq, 4) : STREAMS_BINARY(vpsrlvd, 8);
    default:
      return is_wide ? one_by_one<std::int64_t, std::int64_t, shifted> : STREAMS_BINARY(vpsravd, 8);
  }
}

LaneFunction float_function(std::uint8_t opcode, bool is_double) {
  switch (opcode) {
    case 0x51:
      return is_double ? STREAMS_UNARY(vsqrtpd, 4) : STREAMS_UNARY(vsqrtps, 8);
    case 0x58:
      return is_double ? STREAMS_BINARY(vaddpd, 4) : STREAMS_BINARY(vaddps, 8);
    case 0x59:
      return is_double ? STREAMS_BINARY(vmulpd, 4) : STREAMS_BINARY(vmulps, 8);
    case 0x5c:
      return is_double ? STREAMS_BINARY(vsubpd, 4) : STREAMS_BINARY(vsubps, 8);
    case 0x5d:
      return is_double ? STREAMS_BINARY(vminpd, 4) : STREAMS_BINARY(vminps, 8);
    case 0x5e:
      return is_double ? STREAMS_BINARY(vdivpd, 4) : STREAMS_BINARY(vdivps, 8);
    case 0x5f:
      return is_double ? STREAMS_BINARY(vmaxpd, 4) : STREAMS_BINARY(vmaxps, 8);
    default:
      return nullptr;
  }
}

LaneFunction conversion(Number from, Number to) {
  static const std::array<std::array<LaneFunction, 4>, 4> table{{
      {nullptr, STREAMS_WIDENING(vpmovsxdq), STREAMS_UNARY(vcvtdq2ps, 8),
       STREAMS_WIDENING(vcvtdq2pd)},
      {casting<std::uint32_t, std::uint64_t>, nullptr, casting<float, std::int64_t>,
       casting<double, std::int64_t>},
      {STREAMS_UNARY(vcvttps2dq, 8), casting<std::int64_t, float>, nullptr,
       STREAMS_WIDENING(vcvtps2pd)},
      {STREAMS_NARROWING(vcvttpd2dq), casting<std::int64_t, double>, STREAMS_NARROWING(vcvtpd2ps),
       nullptr},
  }};
  return table[static_cast<std::size_t>(from)][static_cast<std::size_t>(to)];
}

LaneFunction zero_extension() { return STREAMS_WIDENING(vpmovzxdq); }

MathFunction math_function_at(std::uintptr_t address) {
  static const std::array all{
      known<float, ::expf>(),  known<double, ::exp>(),  known<float, ::logf>(),
      known<double, ::log>(),  known<float, ::sinf>(),  known<double, ::sin>(),
      known<float, ::cosf>(),  known<double, ::cos>(),  known<float, ::tanhf>(),
      known<double, ::tanh>(), known<float, ::powf>(),  known<double, ::pow>(),
      known<float, ::fminf>(), known<double, ::fmin>(), known<float, ::fmaxf>(),
      known<double, ::fmax>()};
  for (const KnownMath& each : all) {
    if (each.address == address) return each.function;
  }
  return {};
}

}  // namespace streams::sim::executor::batch
