/// @file
/// Installs and removes it.
#include "host/handler_stack.hpp"

#include <csignal>

#include "tracing/threads.hpp"

namespace streams::sim {

HandlerStack::HandlerStack() {
  constexpr std::size_t bytes = 256 * 1024;
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) == 0) return;
  memory_.reset(new std::byte[bytes]);  // NOLINT(modernize-make-unique): that would touch it all
  stack = {memory_.get(), 0, bytes};
  sigaltstack(&stack, nullptr);
}

HandlerStack::~HandlerStack() {
  const RuntimeMark mark;
  const stack_t none{nullptr, SS_DISABLE, 0};
  if (memory_) sigaltstack(&none, nullptr);
  memory_.reset();
}

}  // namespace streams::sim
