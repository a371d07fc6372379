/// @file
/// What the code that the simulator's compiler generates calls. Programs never name any of it.
#pragma once

#include <cuda_runtime.h>
#include <sim/turns.h>

#include <typeinfo>
#include <utility>

/// @cond CUDA
// The simulator is always linked into the program itself, so this quickest model is right.
#define STREAMS_SIM_THREAD_LOCAL __attribute__((tls_model("local-exec"))) __thread

namespace streams_sim {

// ---- Counting work ----

/// Operations that have been counted and not yet given to a host or device thread.
extern unsigned long long counted_operations;

/// Rounds of loops that NVIDIA's compiler does not unroll, or only a little, each with its weight.
extern unsigned long long rolled_rounds;

// The compiler puts no hooks around assembly, nor into a function that it cannot see.
#if defined(__x86_64__)
[[gnu::always_inline]] inline void add_to(unsigned long long& counter, unsigned long long count) {
  __asm__ volatile("addq %1, %0" : "+m"(counter) : "er"(count) : "cc");
}
#else
void add_to(unsigned long long& counter, unsigned long long count) noexcept;
#endif

[[gnu::always_inline]] constexpr void count_operations(unsigned count) {
  if (!__builtin_is_constant_evaluated()) add_to(counted_operations, count);
}

/// The weight of the rounds that can have their loads under way together.
inline constexpr unsigned rounds_in_flight = 4;

[[gnu::always_inline]] constexpr void count_round(bool is_unrolled_a_little) {
  if (__builtin_is_constant_evaluated()) return;
  add_to(rolled_rounds, is_unrolled_a_little ? 1 : rounds_in_flight);
}

void let_others_run() noexcept;

/// A round of a host loop that may be waiting for a plain variable. nvcc does not optimize host
/// code unless it is asked to, so such a loop works there.
[[gnu::always_inline]] constexpr void watch() {
  if (!__builtin_is_constant_evaluated()) let_others_run();
}

/// A loop in device code whose rounds are not counted, so it may be waiting for something.
struct OpenLoop {
  bool has_begun;
  unsigned waiting_rounds;
  unsigned ordinal;               ///< Among its thread's waits.
  long long began;                ///< The thread's clock when the waiting began.
  long long round_began;          ///< The same, when the latest round did.
  unsigned long long operations;  ///< The thread's count when the waiting began.

  [[gnu::always_inline]] constexpr void round(unsigned count) {
    if (!__builtin_is_constant_evaluated()) begin_round(count);
  }
  void begin_round(unsigned count) noexcept;
};

// ---- Variables ----

bool declare_variable(const volatile void* address, size_t bytes) noexcept;
bool declare_shared(const volatile void* address, size_t bytes,
                    size_t* kernel_total = nullptr) noexcept;

template <class Kernel>
inline size_t static_shared_bytes = 0;

template <class Variable, size_t Bytes, class Kernel>
inline const bool shared_variable =
    declare_shared(Variable::__streams_address(), Bytes, &static_shared_bytes<Kernel>);

void* dynamic_shared_memory() noexcept;

/// Initializes the reference that an `extern __shared__` array becomes.
struct DynamicShared {
  template <class Array>
  operator Array&() const {  // NOLINT(google-explicit-constructor)
    return *static_cast<Array*>(dynamic_shared_memory());
  }
};

// ---- Running a kernel's threads ----

/// The variable that device code knows as `threadIdx`.
extern STREAMS_SIM_THREAD_LOCAL uint3 thread_index __asm__("streams_sim_thread_index");
/// Threads whose x is below this can start without the executor's help. They are of one warp.
extern STREAMS_SIM_THREAD_LOCAL unsigned row_end;
/// The most operations of any that has ended without it.
extern STREAMS_SIM_THREAD_LOCAL unsigned long long row_operations;

/// Ends the running thread and begins another. After the last, it does not return.
Turn next_thread() noexcept;

/// An instruction that does nothing, at which device/src/batch stops reading a kernel's code.
[[gnu::always_inline]] inline void mark_end_of_thread() {
#if defined(__x86_64__)
  __asm__ volatile(".byte 0x36; nop");
#endif
}

/// An object whose copy constructor or destructor does something. A GPU runs neither for a
/// kernel's parameter: each thread gets its bytes.
template <class T>
struct Bytes {
  alignas(T) unsigned char bytes[sizeof(T)];
};

/// How a launch keeps a kernel's parameter, and how the C++ ABI passes it to a thread.
template <class T, bool IsPlain = std::is_scalar_v<T>>
struct Passing {
  using Kept = T;
  using Passed = T;
};
template <class T>
struct Passing<T, false> {
  static constexpr bool has_own_copying =
      !std::is_trivially_destructible_v<T> ||
      (std::is_copy_constructible_v<T> && !std::is_trivially_copy_constructible_v<T>);
  using Kept = std::conditional_t<has_own_copying, Bytes<T>, T>;
  using Passed = std::conditional_t<has_own_copying, Bytes<T>&&, T>;
};
template <class T>
struct Passing<T&, false> : Passing<T*> {};
template <class T>
struct Passing<T&&, false> : Passing<T*> {};

template <class T>
using Kept = typename Passing<T>::Kept;
template <class T>
using Held = std::conditional_t<std::is_scalar_v<T>, T, T&>;

template <class Kernel, class... Parameter>
[[gnu::no_sanitize_thread]] void run_threads(Held<Kept<Parameter>>... arguments) {
  for (unsigned x = thread_index.x;;) {
    if constexpr ((std::is_same_v<Kept<Parameter>, Parameter> && ...)) {
      Kernel::__streams_thread(arguments...);
    } else {
      auto* thread = reinterpret_cast<void (*)(typename Passing<Parameter>::Passed...)>(
          &Kernel::__streams_thread);
      __asm__("" : "+r"(thread));  // the optimizer must not see that the two types differ
      thread(Kept<Parameter>(arguments)...);
    }
    mark_end_of_thread();
    if (__builtin_expect(++x < row_end, 1)) {
      if (counted_operations > row_operations) row_operations = counted_operations;
      counted_operations = 0;
      thread_index.x = x;
    } else {
      hand_over(next_thread());
      x = thread_index.x;
    }
  }
}

template <class Kernel, class... Parameter, size_t... Index>
[[gnu::no_sanitize_thread]] void unpack([[maybe_unused]] void* const* arguments,
                                        std::index_sequence<Index...> /*indices*/) {
  run_threads<Kernel, Parameter...>(*static_cast<Kept<Parameter>*>(arguments[Index])...);
}

template <class Kernel, class... Parameter>
void run_kernel(void* const* arguments) {
  unpack<Kernel, Parameter...>(arguments, std::index_sequence_for<Parameter...>{});
}

// ---- Launching ----

/// All that the compiler knows of one kernel.
struct KernelCode {
  const void* (*address)();
  const std::type_info* scope;  ///< A class within the kernel, whose name holds the kernel's.
  void (*run)(void* const* arguments);
  const size_t* parameter_bytes;  ///< Ends with 0.
  const size_t* static_shared_bytes;
  unsigned operations;    ///< Of one thread, outside loops.
  unsigned launch_bound;  ///< The most threads in a block, or 0 if it does not say.
};

/// The other arguments of `__launch_bounds__` are hints to NVIDIA's compiler.
template <class... Hint>
constexpr unsigned most_threads(unsigned threads, Hint... /*hints*/) {
  return threads;
}

bool register_kernel(const KernelCode& code) noexcept;

template <class Kernel, unsigned Operations, unsigned LaunchBound, class... Parameter>
struct Compiled {
  static constexpr size_t parameter_bytes[] = {sizeof(Kept<Parameter>)..., 0};
  static constexpr KernelCode code{&Kernel::__streams_address,
                                   &typeid(Kernel),
                                   &run_kernel<Kernel, Parameter...>,
                                   parameter_bytes,
                                   &static_shared_bytes<Kernel>,
                                   Operations,
                                   LaunchBound};
  static inline const bool is_registered = register_kernel(code);
};

/// What stood between `<<<` and `>>>`. It lives until the kernel's host function has returned.
class Configuration {
 public:
  Configuration(const char* file, unsigned line, dim3 grid, dim3 block, size_t shared_bytes,
                cudaStream_t stream) noexcept;
  ~Configuration();
  Configuration(const Configuration&) = delete;
  Configuration& operator=(const Configuration&) = delete;

  /// Launches a kernel with the calling thread's innermost configuration.
  static void launch(const KernelCode& code, const void* const* arguments);

 private:
  const char* file_;
  unsigned line_;
  dim3 grid_;
  dim3 block_;
  size_t shared_bytes_;
  cudaStream_t stream_;
  Configuration* outer_;
  int exceptions_;
  bool is_used_ = false;
};

STREAMS_SIM_OVERLOAD Configuration configure(const char* file, unsigned line, dim3 grid, dim3 block,
                                             size_t shared_bytes = 0,
                                             cudaStream_t stream = nullptr) {
  return {file, line, grid, block, shared_bytes, resolve(stream)};
}

/// A stream in the place of the shared memory's size. The compiler words the message.
template <class Stream, class... Rest,
          class = std::enable_if_t<std::is_convertible_v<Stream, cudaStream_t> &&
                                   !std::is_convertible_v<Stream, size_t>>>
Configuration configure(const char* file, unsigned line, dim3 grid, dim3 block, Stream&& stream,
                        Rest&&... rest) = delete;

template <class Code, class... Argument>
[[gnu::always_inline]] inline void launch_with(const Argument&... arguments) {
  (void)Code::is_registered;
  const void* const pointers[] = {
      const_cast<const void*>(static_cast<const volatile void*>(__builtin_addressof(arguments)))...,
      nullptr};
  Configuration::launch(Code::code, pointers);
}

template <class Parameter, class Argument>
[[gnu::always_inline]] inline decltype(auto) to_keep(const Argument& argument) {
  if constexpr (std::is_reference_v<Parameter>) {
    return __builtin_addressof(argument);
  } else {
    return argument;
  }
}

template <class Kernel, unsigned Operations, unsigned LaunchBound, class... Parameter,
          class... Argument>
void enqueue(void (* /*thread*/)(Parameter...), const Argument&... arguments) {
  launch_with<Compiled<Kernel, Operations, LaunchBound, Parameter...>>(
      to_keep<Parameter>(arguments)...);
}

// ---- What calls in device code turn into ----

bool is_in_device_code() noexcept;
[[gnu::always_inline]] constexpr bool is_on_device() {
  return !__builtin_is_constant_evaluated() && is_in_device_code();
}

[[gnu::format(printf, 1, 2)]] int device_printf(const char* format, ...);
long device_clock() noexcept;
unsigned long long global_timer() noexcept;
[[noreturn]] void device_assert_failed(const char* condition, const char* file, unsigned line,
                                       const char* function) noexcept;

}  // namespace streams_sim
/// @endcond
