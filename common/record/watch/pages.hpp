/// @file
/// Protects the pages of the host's memory that unfinished work uses. All of it may be called from
/// the handler of a fault, since no signal is delivered to a thread that holds its lock.
#pragma once

#include <cstdint>

#include "notes.hpp"

namespace streams::record::watch {

/// The size of a page on x86-64.
inline constexpr Handle page_bytes = 4096;

/// Memory that work may read, or also write.
struct Use {
  Stretch stretch;
  bool writes = false;
};

/// Makes a block's pages known. @param is_shared Other things lie in its first and last page.
void add_pages(Stretch block, bool is_managed, bool is_shared);

/// The block is about to be freed.
void remove_pages(Stretch block);

/// Makes those of the host's accesses fault that would race with this use.
void guard(const Use& use);

/// Takes one guard() back.
void release(const Use& use);

/// Goes up with each guard() and release().
[[nodiscard]] std::uint64_t guard_round();

/// Lets every access through until close_pages(). @return whether any of the pages is a block's; if
/// none is, there is nothing to close.
bool open_pages(Stretch stretch);

/// Takes one open_pages() back.
void close_pages(Stretch stretch);

/// What to do about a fault.
enum class FaultIs : std::uint8_t {
  Foreign,   ///< Not on a page that was ever guarded.
  Outdated,  ///< The page is no longer guarded: try again.
  Step,      ///< The page has been opened, for one instruction.
  LastSeen,  ///< The host works on this page for long, so it stays open until it is guarded anew.
};

/// Deals with a fault. @param is_repeat Of an earlier read, and so not counted.
[[nodiscard]] FaultIs take_fault(Handle address, bool is_repeat);

}  // namespace streams::record::watch
