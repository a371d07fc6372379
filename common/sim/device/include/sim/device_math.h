/// @file
/// The math functions and intrinsics that CUDA adds to the C library's. The fast, approximate ones
/// are computed at full precision.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): programs expect the global names

/// @cond CUDA
// The C library declares these names for its own use. The compiler counts `__fast_` ones as cheap.
#define __expf __fast_expf
#define __exp10f __fast_exp10f
#define __logf __fast_logf
#define __log2f __fast_log2f
#define __log10f __fast_log10f
#define __powf __fast_powf
#define __sinf __fast_sinf
#define __cosf __fast_cosf
#define __tanf __fast_tanf
#define __tanhf __fast_tanhf
#define __sincosf __fast_sincosf
inline float __fast_expf(float x) { return expf(x); }
inline float __fast_exp10f(float x) { return exp10f(x); }
inline float __fast_logf(float x) { return logf(x); }
inline float __fast_log2f(float x) { return log2f(x); }
inline float __fast_log10f(float x) { return log10f(x); }
inline float __fast_sinf(float x) { return sinf(x); }
inline float __fast_cosf(float x) { return cosf(x); }
inline float __fast_tanf(float x) { return tanf(x); }
inline float __fast_tanhf(float x) { return tanhf(x); }
inline float __fast_powf(float x, float y) { return powf(x, y); }
inline void __fast_sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

#define __builtin_assume(condition) static_cast<void>(sizeof(condition))

#define STREAMS_SIM_MIN_MAX(T)                        \
  constexpr T min(T a, T b) { return b < a ? b : a; } \
  constexpr T max(T a, T b) { return a < b ? b : a; }
#define STREAMS_SIM_SIGNS(T)                                                                 \
  STREAMS_SIM_MIN_MAX(T)                                                                     \
  STREAMS_SIM_MIN_MAX(unsigned T)                                                            \
  constexpr unsigned T min(T a, unsigned T b) { return min(static_cast<unsigned T>(a), b); } \
  constexpr unsigned T min(unsigned T a, T b) { return min(b, a); }                          \
  constexpr unsigned T max(T a, unsigned T b) { return max(static_cast<unsigned T>(a), b); } \
  constexpr unsigned T max(unsigned T a, T b) { return max(b, a); }
STREAMS_SIM_SIGNS(int)
STREAMS_SIM_SIGNS(long)
STREAMS_SIM_SIGNS(long long)
#undef STREAMS_SIM_SIGNS
#undef STREAMS_SIM_MIN_MAX

inline float min(float a, float b) { return fminf(a, b); }
inline float max(float a, float b) { return fmaxf(a, b); }
inline double min(double a, double b) { return fmin(a, b); }
inline double max(double a, double b) { return fmax(a, b); }
inline double min(float a, double b) { return fmin(a, b); }
inline double max(float a, double b) { return fmax(a, b); }
inline double min(double a, float b) { return fmin(a, b); }
inline double max(double a, float b) { return fmax(a, b); }
constexpr unsigned umin(unsigned a, unsigned b) { return min(a, b); }
constexpr unsigned umax(unsigned a, unsigned b) { return max(a, b); }

#if !__GLIBC_PREREQ(2, 41)
inline double sinpi(double x) { return sin(M_PI * x); }
inline double cospi(double x) { return cos(M_PI * x); }
inline float sinpif(float x) { return static_cast<float>(sinpi(x)); }
inline float cospif(float x) { return static_cast<float>(cospi(x)); }
#endif
#if !__GLIBC_PREREQ(2, 42)
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
#endif
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rcbrt(double x) { return 1 / cbrt(x); }
inline float rcbrtf(float x) { return 1 / cbrtf(x); }
inline double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
inline float normcdff(float x) { return static_cast<float>(normcdf(x)); }
// Newton's method on the logarithm, which is concave, so it closes in from above.
inline double erfcinv(double y) {
  if (y > 1) return -erfcinv(2 - y);
  double x = sqrt(-log(y));
  for (int step = 0; step < 8 && erfc(x) > 0; ++step) {
    x += log(erfc(x) / y) * erfc(x) / (M_2_SQRTPI * exp(-x * x));
  }
  return x;
}
inline float erfcinvf(float y) { return static_cast<float>(erfcinv(y)); }
inline float norm3df(float x, float y, float z) { return hypotf(hypotf(x, y), z); }
inline float rnorm3df(float x, float y, float z) { return 1 / norm3df(x, y, z); }
inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
inline float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

constexpr float fdividef(float a, float b) { return a / b; }
constexpr float __fdividef(float a, float b) { return a / b; }
constexpr float __fadd_rn(float a, float b) { return a + b; }
constexpr float __fsub_rn(float a, float b) { return a - b; }
constexpr float __fmul_rn(float a, float b) { return a * b; }
constexpr float __fdiv_rn(float a, float b) { return a / b; }
constexpr float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
constexpr double __dadd_rn(double a, double b) { return a + b; }
constexpr double __dsub_rn(double a, double b) { return a - b; }
constexpr double __dmul_rn(double a, double b) { return a * b; }
constexpr double __ddiv_rn(double a, double b) { return a / b; }
inline double __dsqrt_rn(double x) { return sqrt(x); }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }

// Conversions saturate, and NaN gives 0.
inline int __float2int_rz(float x) {
  return isnan(x) ? 0 : static_cast<int>(fmin(fmax(x, -2147483648.0), 2147483647.0));
}
inline unsigned __float2uint_rz(float x) {
  return static_cast<unsigned>(fmin(fmax(x, 0.0), 4294967295.0));
}
inline unsigned __float2uint_rn(float x) { return __float2uint_rz(nearbyintf(x)); }
inline int __double2int_rz(double x) {
  return isnan(x) ? 0 : static_cast<int>(fmin(fmax(x, -2147483648.0), 2147483647.0));
}
inline int __double2int_rn(double x) { return __double2int_rz(nearbyint(x)); }
inline int __float2int_rn(float x) { return __float2int_rz(nearbyintf(x)); }
inline int __float2int_rd(float x) { return __float2int_rz(floorf(x)); }
inline int __float2int_ru(float x) { return __float2int_rz(ceilf(x)); }
constexpr float __int2float_rn(int x) { return static_cast<float>(x); }
constexpr double __int2double_rn(int x) { return x; }
constexpr float __double2float_rn(double x) { return static_cast<float>(x); }
constexpr float __uint2float_rn(unsigned x) { return static_cast<float>(x); }

constexpr int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
constexpr unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
constexpr float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
constexpr float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
constexpr long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
constexpr double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
constexpr int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
constexpr int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
constexpr double __hiloint2double(int high, int low) {
  return __longlong_as_double((high * (1LL << 32)) + static_cast<unsigned>(low));
}

constexpr int __popc(unsigned x) { return __builtin_popcount(x); }
constexpr int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
constexpr int __ffs(int x) { return __builtin_ffs(x); }
constexpr int __ffsll(long long x) { return __builtin_ffsll(x); }
constexpr int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
constexpr int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
constexpr unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (unsigned bit = 0; bit < 32; ++bit) reversed |= ((x >> bit) & 1U) << (31 - bit);
  return reversed;
}
constexpr unsigned long long __brevll(unsigned long long x) {
  return ((0ULL + __brev(static_cast<unsigned>(x))) << 32) | __brev(static_cast<unsigned>(x >> 32));
}
constexpr unsigned __sad(int a, int b, unsigned sum) { return sum + max(a, b) - min(a, b); }
constexpr unsigned __usad(unsigned a, unsigned b, unsigned sum) {
  return sum + max(a, b) - min(a, b);
}
constexpr unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffffU) * (b & 0xffffffU); }
constexpr int __mul24(int a, int b) {
  const auto low_24_bits = [](int x) { return ((x & 0xffffff) ^ 0x800000) - 0x800000LL; };
  return static_cast<int>(low_24_bits(a) * low_24_bits(b));
}
constexpr int __mulhi(int a, int b) { return static_cast<int>((1LL * a * b) >> 32); }
constexpr unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>((1ULL * a * b) >> 32);
}
constexpr unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned long long>((static_cast<__uint128_t>(a) * b) >> 64);
}

// Loads and stores that differ only in how they are cached.
#define STREAMS_SIM_LOAD(name) \
  template <class T>           \
  T name(const T* address) {   \
    return *address;           \
  }
#define STREAMS_SIM_STORE(name)                                                 \
  template <class T, class Value>                                               \
  void name(T* address, Value value) { /* NOLINT(bugprone-macro-parentheses) */ \
    *address = value;                                                           \
  }
STREAMS_SIM_LOAD(__ldg)
STREAMS_SIM_LOAD(__ldca)
STREAMS_SIM_LOAD(__ldcg)
STREAMS_SIM_LOAD(__ldcs)
STREAMS_SIM_STORE(__stwb)
STREAMS_SIM_STORE(__stcg)
STREAMS_SIM_STORE(__stcs)
STREAMS_SIM_STORE(__stwt)
#undef STREAMS_SIM_LOAD
#undef STREAMS_SIM_STORE
/// @endcond
