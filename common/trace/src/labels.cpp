/// @file
/// What things in a trace are called.
#include <algorithm>
#include <array>

#include "support/text.hpp"
#include "trace/trace.hpp"

namespace streams::trace {
namespace {

bool on_host(MemoryKind kind) { return kind == MemoryKind::Pageable || kind == MemoryKind::Pinned; }

/// "void (anonymous namespace)::add<int>(int*, int)" becomes "add<int>".
std::string without_signature(std::string_view demangled) {
  std::string name = support::replace_all(demangled, "(anonymous namespace)::", "");
  if (support::starts_with(name, "void ")) name.erase(0, name.find(' ') + 1);
  if (const std::size_t type = name.find(">::type ");
      support::starts_with(name, "std::enable_if<") && type != std::string::npos) {
    name.erase(0, name.find(' ', type) + 1);
  }
  if (!support::ends_with(name, ")")) return name;
  int depth = 0;
  for (std::size_t at = name.size() - 1; at > 0; --at) {
    if (name[at] == ')') ++depth;
    if (name[at] == '(' && --depth == 0) return name.substr(0, at);
  }
  return name;
}

/// The first name among a template's arguments that says what the kernel does. Libraries wrap
/// that in helpers which all their kernels share.
std::string_view telling_argument(std::string_view arguments) {
  constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  constexpr std::size_t shortest = 6;
  constexpr std::array<std::string_view, 20> helpers{
      "gpu_kernel",    "TensorIterator", "TensorListMeta", "BinaryFunctor", "AUnaryFunctor",
      "BUnaryFunctor", "ReduceOp",       "func_wrapper",   "OpaqueType",    "TrivialOffset",
      "OffsetCalc",    "LoadWith",       "StoreWith",      "BFloat16",      "__nv_",
      "__half",        "unsigned",       "double",         "float",         "operator"};
  for (std::size_t at = 0; (at = arguments.find_first_of(letters, at)) != std::string_view::npos;) {
    const std::string_view word =
        arguments.substr(at, arguments.find_first_not_of(letters, at) - at);
    at += word.size();
    const auto begins_word = [&](std::string_view each) {
      return support::starts_with(word, each);
    };
    if (word.size() >= shortest && word != "lambda" && word.front() > '9' &&
        arguments.substr(at, 2) != "::" &&
        std::none_of(helpers.begin(), helpers.end(), begins_word)) {
      return word;
    }
  }
  return {};
}

/// "at::native::vectorized_elementwise_kernel<4, at::native::AddFunctor<float>, ...>" becomes
/// "vectorized_elementwise_kernel<AddFunctor>".
std::string readable(std::string name) {
  constexpr std::size_t longest = 60;
  const std::size_t open = name.find('<');
  if (name.size() <= longest) return name;
  // What follows in the names of NVIDIA's matrix kernels only tells their tunings apart.
  if (open == std::string::npos) return name.substr(0, name.find("_tilesize"));
  const std::size_t start = name.find_last_of(": ", open) + 1;
  const std::string_view telling = telling_argument(std::string_view(name).substr(open));
  return name.substr(start, open - start) +
         (telling.empty() ? "" : "<" + std::string(telling) + ">");
}

std::string copy_label(const Transfer& transfer) {
  switch (direction(transfer)) {
    case Direction::Upload:
      return "upload";
    case Direction::Download:
      return "download";
    case Direction::OnHost:
      return "host copy";
    case Direction::OnDevice:
      break;
  }
  return "device copy";
}

}  // namespace

Direction direction(const Transfer& transfer) {
  if (on_host(transfer.from)) return on_host(transfer.to) ? Direction::OnHost : Direction::Upload;
  return on_host(transfer.to) ? Direction::Download : Direction::OnDevice;
}

bool is_pageable(const Transfer& transfer) {
  return transfer.from == MemoryKind::Pageable || transfer.to == MemoryKind::Pageable;
}

std::string label(const Operation& operation) {
  if (!operation.name.empty()) return readable(without_signature(operation.name.view()));
  switch (operation.kind) {
    case OperationKind::Copy:
      return copy_label(operation.transfer);
    case OperationKind::Memset:
      return "memset";
    case OperationKind::Prefetch:
      return "prefetch";
    case OperationKind::HostFunction:
      return "host function";
    case OperationKind::ValueWait:
      return "wait for value";
    case OperationKind::Kernel:
      break;
  }
  return "kernel";
}

std::string label(const Stream& stream) {
  std::string text = stream.name;
  if (text.empty() && stream.kind == StreamKind::Legacy) text = "default stream";
  if (text.empty()) {
    text = stream.kind == StreamKind::PerThread ? "per-thread stream " : "stream ";
    text += std::to_string(stream.number > 0 ? stream.number : index(stream.id));
  }
  if (stream.context > 0) text += " of context " + std::to_string(stream.context + 1);
  if (stream.device != DeviceId{}) text += " of GPU " + std::to_string(index(stream.device));
  return text;
}

std::string label(const Thread& thread) {
  return thread.name.empty() ? "thread " + std::to_string(index(thread.id)) : thread.name;
}

}  // namespace streams::trace
