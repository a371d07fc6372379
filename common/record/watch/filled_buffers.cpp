/// @file
/// The wrapper around such a function.
#include "filled_buffers.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "host_accesses.hpp"
#include "host_memory.hpp"

namespace streams::record::watch {
namespace {

using FirstWords = std::array<std::uint32_t, 10>;

/// Zeros where the pointer is none: a function's data may be any number.
FirstWords first_words(void* data) {
  FirstWords words{};
  const iovec to{words.data(), sizeof words};
  const iovec from{data, sizeof words};
  process_vm_readv(getpid(), &to, 1, &from, 1, 0);
  return words;
}

/// A function that deletes its data changes only the first 32 bytes of that, which is no filling.
void run_and_compare(void* wrapped) {
  const std::unique_ptr<CUDA_HOST_NODE_PARAMS> call(static_cast<CUDA_HOST_NODE_PARAMS*>(wrapped));
  const FirstWords before = first_words(call->userData);
  call->fn(call->userData);
  const FirstWords after = first_words(call->userData);
  if (before[0] != after[0] && before[8] != after[8])
    note_host_access({handle_of(call->userData), handle_of(call->userData) + 1}, true);
}

}  // namespace

void watch_for_filling(cuLaunchHostFunc_params& call) {
  if (host_block_at(handle_of(call.userData))) return;
  call.userData = new CUDA_HOST_NODE_PARAMS{call.fn, call.userData};
  call.fn = run_and_compare;
}

}  // namespace streams::record::watch
