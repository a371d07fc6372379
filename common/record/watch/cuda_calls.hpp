/// @file
/// The calls of the driver that the watcher makes for itself.
#pragma once

#include <cuda.h>
#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace streams::record::watch {

/// Set while the thread makes calls that are not the program's.
inline thread_local bool is_own_call = false;

/// Sets is_own_call for as long as it lives.
class OwnCalls {
 public:
  OwnCalls() { is_own_call = true; }
  ~OwnCalls() { is_own_call = was_set_; }
  OwnCalls(const OwnCalls&) = delete;
  OwnCalls& operator=(const OwnCalls&) = delete;

 private:
  bool was_set_ = is_own_call;
};

/// A function of the driver that the process has loaded.
inline void* driver_function(const char* symbol) {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  void* const function = library == nullptr ? nullptr : dlsym(library, symbol);
  if (function == nullptr) throw std::runtime_error(std::string("the driver lacks ") + symbol);
  return function;
}

/// @throws std::runtime_error unless the result is success, which both APIs number 0.
template <typename Result>
void require(Result result, const char* function) {
  if (result == Result{}) return;
  throw std::runtime_error(function + (" gave error " + std::to_string(result)));
}

}  // namespace streams::record::watch

/// The symbol behind one of cuda.h's names, such as "cuMemAlloc_v2" for `cuMemAlloc`.
#define STREAMS_SYMBOL(function) #function

/// Calls the driver, which the watcher does not link, and gives its result.
#define STREAMS_TRY(function, ...)                                          \
  [&] {                                                                     \
    static auto* const found = reinterpret_cast<decltype(&(function))>(     \
        streams::record::watch::driver_function(STREAMS_SYMBOL(function))); \
    const streams::record::watch::OwnCalls own;                             \
    return found(__VA_ARGS__);                                              \
  }()

/// The same, and throws if it fails.
#define STREAMS_MUST(function, ...) \
  streams::record::watch::require(STREAMS_TRY(function, __VA_ARGS__), #function)
