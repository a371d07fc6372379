/// @file
/// However a program ends, its trace holds the race that came before.
#pragma once

#include <unistd.h>

#include <csignal>
#include <stdexcept>
#include <thread>

#include "parts.cuh"

namespace cases {

/// Two kernels that race, and have finished.
inline void race_and_finish() {
  int* data = new_device();
  for (int value = 0; value < 2; ++value) set<<<1, 1, 0, own_stream()>>>(data, value, 1ms);
  cudaDeviceSynchronize();
}

[[gnu::noinline]] inline int descend(int depth) {
  volatile int frame[256] = {depth};
  return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}

/// Gets error host-race: set
CASE(an_assert_fails_on_work_that_has_not_run) {
  int* result = new_pinned();
  set<<<1, 1>>>(result, 7, 1ms);
  assert(*result == 7);  // <-
}

/// Gets error race: set
CASE(a_null_pointer_ends_it) {
  race_and_finish();
  use(*std::getenv("A_VARIABLE_THAT_IS_NOT_SET"));
}

/// Gets error race: set
CASE(a_wild_pointer_in_a_host_function_ends_it) {
  race_and_finish();
  const auto read = [](void* value) { use(*static_cast<int*>(value)); };
  cudaLaunchHostFunc(own_stream(), read, reinterpret_cast<void*>(UINTPTR_MAX - 3));
  cudaDeviceSynchronize();
}

/// Gets error race: set
CASE(a_stack_overflow_ends_it) {
  race_and_finish();
  use(descend(0));
}

/// Gets error race: set
CASE(an_exception_in_a_thread_ends_it) {
  race_and_finish();
  std::thread([] { throw std::runtime_error("wrong result"); }).join();
}

/// Gets error host-race: set
CASE(underscore_exit_ends_it) {
  int* result = new_pinned();
  set<<<1, 1>>>(result, 7, 1ms);
  _exit(*result);  // <-
}

/// Gets error race: set
CASE(quick_exit_ends_it) {
  race_and_finish();
  std::quick_exit(3);
}

/// Gets error race: set
CASE(nothing_can_catch_what_ends_it) {
  race_and_finish();
  std::raise(SIGKILL);
}

/// Gets error race: set
CASE(a_thread_is_still_at_work_when_main_returns) {
  int* data = new_device();
  std::thread([] { rest(1h); }).detach();
  for (int value = 0; value < 2; ++value) set<<<1, 1, 0, own_stream()>>>(data, value, 1ms);
}

}  // namespace cases
