/// @file
/// Finds the tensors among a kernel's arguments, and which of them it writes.
#include "tensors.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace streams::record {
namespace {

bool issues_work(const CallEntry& call) {
  return call.verb == Verb::Launch || call.verb == Verb::Copy || call.verb == Verb::Memset;
}

Handle word_at(std::string_view arguments, std::size_t index) {
  Handle word = 0;
  std::memcpy(&word, arguments.data() + (index * sizeof word), sizeof word);
  return word;
}

/// These take their tensors in their last parameter, the result first.
bool is_elementwise(std::string_view symbol) {
  constexpr std::array<std::string_view, 3> names{"_ZN2at6native29vectorized_elementwise_kernel",
                                                  "_ZN2at6native27unrolled_elementwise_kernel",
                                                  "_ZN2at6native18elementwise_kernel"};
  return std::any_of(names.begin(), names.end(),
                     [&](std::string_view name) { return symbol.substr(0, name.size()) == name; });
}

}  // namespace

void Blocks::advance_to(Timestamp time) {
  for (; next_ != end_ && next_->time <= time; ++next_) {
    if (next_->bytes < 0) {
      live_.erase(next_->address);
    } else {
      live_[next_->address] = {next_->address, next_->address + static_cast<Handle>(next_->bytes),
                               next_->invocation};
    }
  }
}

Blocks::Block* Blocks::holding(Handle address) {
  const auto after = live_.upper_bound(address);
  if (after == live_.begin()) return nullptr;
  Block& block = std::prev(after)->second;
  return address < block.end ? &block : nullptr;
}

Tensors::Tensors(const Journal& journal) : journal_(journal), blocks_(journal) {
  if (!are_known()) return;
  Blocks blocks(journal);
  for (const Tailed<CallEntry>& call : journal.calls) {
    if (call.invocation != 0 && issues_work(call))
      streams_.try_emplace(call.invocation, call.stream);
    if (call.verb != Verb::Launch) continue;
    blocks.advance_to(call.begin);
    std::vector<bool>& other = holds_other_things_[call.kernel];
    other.resize(std::max(other.size(), call.tail.size() / sizeof(Handle)));
    for (std::size_t i = 0; i < call.tail.size() / sizeof(Handle); ++i) {
      const Handle word = word_at(call.tail, i);
      if (word != 0 && !other[i] && blocks.holding(word) == nullptr) other[i] = true;
    }
  }
}

void Tensors::enter(const CallEntry& call) {
  call_ = &call;
  blocks_.advance_to(call.begin);
}

std::vector<trace::Access> Tensors::of_kernel(KernelId kernel, std::string_view symbol,
                                              std::string_view arguments) {
  std::vector<trace::Access> accesses;
  const auto layout = journal_.kernels.find(kernel);
  // Libraries share one operator's result out among streams of their own.
  const auto stream = streams_.find(call_->invocation);
  if (call_->verb != Verb::Launch || layout == journal_.kernels.end() || layout->second.empty() ||
      (stream != streams_.end() && stream->second != call_->stream)) {
    return accesses;
  }
  const std::vector<bool>& other = holds_other_things_.at(kernel);
  bool result_is_next = is_elementwise(symbol);
  for (std::size_t i = 0; i < arguments.size() / sizeof(Handle); ++i) {
    const Handle address = word_at(arguments, i);
    Blocks::Block* const block = blocks_.holding(address);
    if (block == nullptr) continue;
    const bool is_result =
        i * sizeof(Handle) >= layout->second.back().offset && std::exchange(result_is_next, false);
    const auto is_here = [&](const trace::Access& each) { return each.address == address; };
    if (other[i] || std::any_of(accesses.begin(), accesses.end(), is_here)) continue;
    // An operator fills the blocks that it asks for, unless it issues no work, as `empty` does.
    const bool is_own = block->invocation != 0 && block->invocation == call_->invocation;
    const bool is_new = !block->is_written && (is_own || streams_.count(block->invocation) == 0);
    const auto mode = is_result || is_new ? trace::AccessMode::Write : trace::AccessMode::Read;
    accesses.push_back({address, block->end - address, mode,
                        is_new && is_own ? trace::Certainty::Exact : trace::Certainty::Possible});
    mark(accesses.back(), *block);
  }
  return accesses;
}

void Tensors::mark(std::vector<trace::Access>& accesses) {
  for (trace::Access& access : accesses) {
    if (Blocks::Block* const block = blocks_.holding(access.address)) mark(access, *block);
  }
}

void Tensors::mark(trace::Access& access, Blocks::Block& block) {
  const bool is_new =
      !std::exchange(block.is_written, true) && access.mode != trace::AccessMode::Read;
  access.manner = is_new ? trace::Manner::NewTensor : trace::Manner::Tensor;
}

}  // namespace streams::record
