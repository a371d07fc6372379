/// @file
/// A program made of named cases, of which its argument picks one.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

/// Ends the program, as a failure, unless the condition holds.
#define REQUIRE(...) cases::require((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

namespace cases {

/// What REQUIRE calls.
inline void require(bool holds, const char* condition, const char* file, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
  std::exit(EXIT_FAILURE);
}

/// Waits for the kernels launched so far, all of which must succeed.
inline void finish() {
  REQUIRE(cudaGetLastError() == cudaSuccess);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
}

/// Zeroed managed memory, which lasts until the program ends.
template <class T>
T* zeroed(std::size_t count) {
  T* memory = nullptr;
  REQUIRE(cudaMallocManaged(&memory, count * sizeof(T)) == cudaSuccess);
  std::memset(static_cast<void*>(memory), 0, count * sizeof(T));
  return memory;
}

/// One thing to test.
struct Case {
  const char* name;  ///< The argument that picks it.
  void (*run)();     ///< Returns if it passes.
};

/// The program's `main`.
inline int run(int argc, char** argv, std::initializer_list<Case> all) {
  for (const Case& each : all) {
    if (argc != 2 || std::strcmp(argv[1], each.name) != 0) continue;
    each.run();
    return EXIT_SUCCESS;
  }
  std::fputs("name one of these cases:\n", stderr);
  for (const Case& each : all) std::fprintf(stderr, "  %s\n", each.name);
  return 2;
}

}  // namespace cases

/// An entry of the list that cases::run() takes.
#define CASE(function) {#function, function}
