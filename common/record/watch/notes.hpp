/// @file
/// Writes what the watched run sees, and what it fails to see, to the journal.
#pragma once

#include <mutex>
#include <set>
#include <string>

#include "journal_writer.hpp"

namespace streams::record::watch {

/// The addresses from `begin` up to, but not including, `end`.
struct Stretch {
  Handle begin = 0;
  Handle end = 0;
};

/// Writes a sight whose tail is a text, unless that has been written.
inline void note_once(Sight sight, const std::string& what) {
  struct Noted {
    std::mutex mutex;
    std::set<std::string> texts;
  };
  auto& noted = immortal<Noted>();
  const std::lock_guard lock(noted.mutex);
  if (noted.texts.insert(what).second) append(SightEntry{sight}, what);
}

/// Notes that some accesses were not seen, so that races were not checked.
inline void note_missed(const std::string& what) { note_once(Sight::Missed, what); }

/// Notes a limit of the check that the run has met.
inline void note_limit(const std::string& what) { note_once(Sight::Limit, what); }

/// Notes that this process cannot be watched.
inline void note_refusal(const std::string& why) { note_once(Sight::Refused, why); }

}  // namespace streams::record::watch
