/// @file
/// Reads a journal back, whole or as a killed process left it.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "record/journal.hpp"

namespace streams::record {

/// An entry and the bytes that follow it.
template <typename Entry>
struct Tailed : Entry {
  std::string_view tail;
};

/// A tail as the array that it is.
template <typename Element>
[[nodiscard]] std::vector<Element> elements_of(std::string_view tail) {
  std::vector<Element> elements(tail.size() / sizeof(Element));
  tail.copy(reinterpret_cast<char*>(elements.data()), elements.size() * sizeof(Element));
  return elements;
}

/// One process's entries by type, in the order written. Views point into the parsed bytes.
struct Journal {
  std::uint32_t pid = 0;
  std::uint64_t lost_entries = 0;
  std::optional<Tailed<ProcessEntry>> process;  ///< None if the process only used NVTX.
  std::vector<Tailed<NoticeEntry>> notices;
  std::unordered_map<NameId, std::string_view> names;
  std::unordered_map<StackId, std::vector<StackFrame>> stacks;
  std::vector<Tailed<PythonStackEntry>> python_stacks;
  std::vector<BlockEntry> blocks;
  std::unordered_map<KernelId, std::vector<Parameter>> kernels;
  std::vector<Tailed<CallEntry>> calls;
  /// By the correlation of the call that instantiated or updated the graph.
  std::unordered_map<std::uint32_t, std::vector<Tailed<GraphNodeEntry>>> graphs;
  std::unordered_map<std::uint64_t, std::uint64_t> originals;  ///< Of cloned graph nodes.
  std::vector<ActivityEntry> activities;
  std::vector<MigrationEntry> migrations;
  std::vector<OverheadEntry> overheads;
  std::vector<Tailed<DeviceEntry>> devices;
  std::vector<HostFunctionRunEntry> host_function_runs;
  std::vector<Tailed<RangeEntry>> ranges;
  std::vector<Tailed<SightEntry>> sights;  ///< None unless the run was watched.

  /// The text of a name; empty if there is none.
  [[nodiscard]] std::string_view text(NameId id) const;

  /// The first notice of this kind, or null.
  [[nodiscard]] const Tailed<NoticeEntry>* find(Notice notice) const;
};

/// Parses a journal. An entry that was never finished counts as lost, and a file whose header was
/// never written is an empty journal.
/// @throws support::Error if the bytes are not a journal of this version.
[[nodiscard]] Journal parse_journal(std::string_view bytes);

}  // namespace streams::record
