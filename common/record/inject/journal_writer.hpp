/// @file
/// Appends to this process's journal, from any thread and without a lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "record/journal.hpp"

namespace streams::record {

/// The time now.
[[nodiscard]] Timestamp now() noexcept;

/// The operating system's number for the calling thread.
[[nodiscard]] std::uint32_t this_thread_id() noexcept;

/// Creates the journal unless it is open. A forked child starts without one.
/// @return false if this process is not being recorded, or the file cannot be made.
bool open_journal() noexcept;

/// Whether this very process has a journal.
[[nodiscard]] bool journal_is_open() noexcept;

/// Prepares the next few megabytes, so that the program's own threads need not. For one thread
/// only.
void grow_journal_ahead() noexcept;

/// Notes that something could not be recorded.
void count_lost_entry() noexcept;

/// Writes one entry. @return where its struct lies, or null if it was lost.
void* append_bytes(EntryType type, std::string_view entry, std::string_view tail) noexcept;

/// The bytes of an array, as a tail.
template <typename Element>
[[nodiscard]] std::string_view bytes_of(const Element* elements, std::size_t count) {
  return {reinterpret_cast<const char*>(elements), count * sizeof(Element)};
}

/// @copydoc bytes_of
template <typename Element>
[[nodiscard]] std::string_view bytes_of(const std::vector<Element>& elements) {
  return bytes_of(elements.data(), elements.size());
}

/// Writes `entry` and its tail. @return the copy in the journal, or null if it was lost.
template <typename Entry>
Entry* append(const Entry& entry, std::string_view tail = {}) noexcept {
  return static_cast<Entry*>(append_bytes(Entry::type, bytes_of(&entry, 1), tail));
}

/// The number that stands for `text`, which is written to the journal the first time.
[[nodiscard]] NameId intern(std::string_view text);

/// A pointer as a Handle.
[[nodiscard]] inline Handle handle_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

/// One `State` that is never destroyed: programs call CUDA from their own static destructors.
template <typename State>
[[nodiscard]] State& immortal() {
  static auto* const state = new State;
  return *state;
}

}  // namespace streams::record
