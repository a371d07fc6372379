/// @file
/// Walks a journal's entries.
#include "record/journal_reader.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "support/error.hpp"

namespace streams::record {
namespace {

template <typename Value>
Value value_at(std::string_view bytes, std::size_t offset) {
  Value value{};
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// Calls `keep` if the entry is an `Entry`. @return whether it was.
template <typename Entry, typename Keep>
bool take(EntryType type, std::string_view bytes, Keep keep) {
  if (type != Entry::type || bytes.size() < sizeof(Entry)) return false;
  keep(Tailed<Entry>{value_at<Entry>(bytes, 0), bytes.substr(sizeof(Entry))});
  return true;
}

template <typename Entry, typename Element>
bool collect(EntryType type, std::string_view bytes, std::vector<Element>& list) {
  return take<Entry>(type, bytes, [&](const Tailed<Entry>& entry) { list.push_back(entry); });
}

bool add_entry(Journal& journal, EntryType type, std::string_view bytes) {
  const auto process = [&](const auto& entry) { journal.process = entry; };
  const auto name = [&](const auto& entry) { journal.names[entry.id] = entry.tail; };
  const auto stack = [&](const auto& entry) {
    journal.stacks[entry.id] = elements_of<StackFrame>(entry.tail);
  };
  const auto kernel = [&](const auto& entry) {
    journal.kernels[entry.id] = elements_of<Parameter>(entry.tail);
  };
  const auto graph = [&](const auto& entry) { journal.graphs[entry.correlation].clear(); };
  const auto node = [&](const auto& entry) { journal.graphs[entry.correlation].push_back(entry); };
  const auto clone = [&](const auto& entry) { journal.originals[entry.clone] = entry.original; };
  return collect<CallEntry>(type, bytes, journal.calls) ||
         collect<ActivityEntry>(type, bytes, journal.activities) ||
         collect<BlockEntry>(type, bytes, journal.blocks) ||
         collect<PythonStackEntry>(type, bytes, journal.python_stacks) ||
         collect<RangeEntry>(type, bytes, journal.ranges) ||
         collect<MigrationEntry>(type, bytes, journal.migrations) ||
         collect<OverheadEntry>(type, bytes, journal.overheads) ||
         collect<HostFunctionRunEntry>(type, bytes, journal.host_function_runs) ||
         collect<SightEntry>(type, bytes, journal.sights) ||
         collect<DeviceEntry>(type, bytes, journal.devices) ||
         collect<NoticeEntry>(type, bytes, journal.notices) ||
         take<ProcessEntry>(type, bytes, process) || take<NameEntry>(type, bytes, name) ||
         take<StackEntry>(type, bytes, stack) || take<KernelEntry>(type, bytes, kernel) ||
         take<GraphEntry>(type, bytes, graph) || take<GraphNodeEntry>(type, bytes, node) ||
         take<NodeCloneEntry>(type, bytes, clone);
}

}  // namespace

std::string_view Journal::text(NameId id) const {
  const auto found = names.find(id);
  return found == names.end() ? std::string_view() : found->second;
}

const Tailed<NoticeEntry>* Journal::find(Notice notice) const {
  const auto found = std::find_if(notices.begin(), notices.end(),
                                  [&](const NoticeEntry& entry) { return entry.notice == notice; });
  return found == notices.end() ? nullptr : &*found;
}

Journal parse_journal(std::string_view bytes) {
  Journal journal;
  if (bytes.size() < sizeof(JournalHeader) || value_at<std::uint64_t>(bytes, 0) == 0)
    return journal;
  if (value_at<std::uint64_t>(bytes, 0) != JournalHeader::expected_magic ||
      value_at<std::uint32_t>(bytes, offsetof(JournalHeader, version)) !=
          JournalHeader::current_version) {
    throw support::Error("the recorder library is of another version than this streamscope");
  }
  journal.pid = value_at<std::uint32_t>(bytes, offsetof(JournalHeader, pid));
  journal.lost_entries = value_at<std::uint64_t>(bytes, offsetof(JournalHeader, lost_entries));

  // Room that a thread reserved and never began to fill is zeros, like the file's unused end.
  for (std::size_t at = sizeof(JournalHeader); at + sizeof(EntryHeader) <= bytes.size();) {
    const auto header = value_at<EntryHeader>(bytes, at);
    const std::string_view entry = bytes.substr(at + sizeof(EntryHeader), header.bytes);
    if (header.bytes > 0 &&
        (entry.size() < header.bytes || !add_entry(journal, header.type, entry))) {
      ++journal.lost_entries;
    }
    at += entry_extent(header.bytes);
  }
  return journal;
}

}  // namespace streams::record
