/// @file
/// Resolves addresses against the live allocations.
#include "memory_map.hpp"

#include <algorithm>
#include <cstring>

#include "gaps.hpp"

namespace streams::record {
namespace {

/// FNV-1a.
void mix_into(std::uint32_t& hash, std::string_view bytes) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
}

}  // namespace

trace::AllocationId MemoryMap::allocate(Handle address, std::uint64_t bytes, trace::MemoryKind kind,
                                        bool pooled) {
  // What still lies there went without a call of its own, as in `cudaDeviceReset`.
  if (const trace::Allocation* const stale = holding(address)) live_.erase(stale->address);
  live_.erase(live_.lower_bound(address), live_.lower_bound(address + bytes));

  const auto id = static_cast<trace::AllocationId>(trace_.allocations.size());
  trace_.allocations.push_back({id, {}, address, bytes, kind, pooled});
  live_[address] = id;
  return id;
}

std::optional<trace::AllocationId> MemoryMap::release(Handle address) {
  const auto node = live_.extract(address);
  return node ? std::optional(node.mapped()) : std::nullopt;
}

const trace::Allocation* MemoryMap::holding(Handle address) const {
  const auto after = live_.upper_bound(address);
  if (after == live_.begin()) return nullptr;
  const trace::Allocation& allocation = trace_[std::prev(after)->second];
  return address - allocation.address < allocation.bytes ? &allocation : nullptr;
}

trace::MemoryKind MemoryMap::kind_of(const Operand& operand) const {
  if (operand.space == Space::Array) return trace::MemoryKind::Device;
  if (const trace::Allocation* const allocation = holding(operand.address)) return allocation->kind;
  if (operand.space == Space::Host) return trace::MemoryKind::Pageable;
  return operand.space == Space::Device ? trace::MemoryKind::Device : trace::MemoryKind::Unknown;
}

Footprint MemoryMap::of_operands(std::string_view tail) {
  Footprint footprint;
  for (const Operand& operand : elements_of<Operand>(tail)) {
    (operand.written ? footprint.transfer.to : footprint.transfer.from) = kind_of(operand);
    if (operand.written) footprint.transfer.bytes += operand.bytes * operand.rows;
    if (operand.space == Space::Array) {
      add_gap(trace_, trace::GapKind::UnknownAccesses, "accesses to CUDA arrays are not followed");
    } else if (operand.bytes > 0 && operand.rows > 0) {
      const auto mode = operand.written ? trace::AccessMode::Write : trace::AccessMode::Read;
      footprint.accesses.push_back({operand.address,
                                    operand.bytes,
                                    mode,
                                    trace::Certainty::Exact,
                                    false,
                                    {},
                                    operand.rows,
                                    operand.rows > 1 ? operand.pitch : 0});
    }
  }
  tensors_.mark(footprint.accesses);
  return footprint;
}

const Signature& MemoryMap::signature(NameId symbol) {
  const auto [place, is_new] = signatures_.try_emplace(symbol);
  if (is_new) place->second = parse_signature(journal_.text(symbol));
  return place->second;
}

void MemoryMap::scan(std::string_view argument, ParameterUse use, Footprint& footprint) const {
  const auto mode =
      use == ParameterUse::ConstPointer ? trace::AccessMode::Read : trace::AccessMode::Unknown;
  for (std::size_t at = 0; at < argument.size(); at += sizeof(Handle)) {
    const std::string_view word = argument.substr(at, sizeof(Handle));
    Handle address = 0;
    if (use != ParameterUse::Number && word.size() == sizeof address) {
      std::memcpy(&address, word.data(), sizeof address);
    }
    if (const trace::Allocation* const allocation = holding(address)) {
      const std::uint64_t rest = allocation->address + allocation->bytes - address;
      footprint.accesses.push_back({address, rest, mode, trace::Certainty::Possible});
    } else {
      mix_into(footprint.argument_hash, word);
    }
  }
}

Footprint MemoryMap::of_arguments(KernelId kernel, NameId symbol, std::string_view block) {
  const auto& uses = signature(symbol).parameters;
  const auto layout = journal_.kernels.find(kernel);
  const bool has_parameters = uses && !uses->empty();
  if (layout == journal_.kernels.end() || (layout->second.empty() && has_parameters)) {
    if (!uses || has_parameters) {
      add_gap(trace_, trace::GapKind::UnknownAccesses, "kernels' arguments could not be read");
    }
    return {};
  }
  if (tensors_.are_known()) return {tensors_.of_kernel(kernel, journal_.text(symbol), block)};
  const std::vector<Parameter>& parameters = layout->second;
  const bool typed = uses && uses->size() == parameters.size();
  Footprint footprint;
  footprint.argument_hash = 2166136261U;
  for (std::size_t i = 0; i < parameters.size() && parameters[i].offset < block.size(); ++i) {
    scan(block.substr(parameters[i].offset, parameters[i].bytes),
         typed ? (*uses)[i] : ParameterUse::Object, footprint);
  }
  return footprint;
}

}  // namespace streams::record
