/// @file
/// Which bytes of device memory have been written: a bit for each, kept while there is a trace.
/// Addresses outside the device's arena always count as written.
#pragma once

#include <optional>

#include "sim/hooks.hpp"
#include "trace/activity.hpp"

namespace streams::sim {

/// Something has written these bytes.
void mark_written(const Run& run);

/// These bytes belong to a new allocation.
void mark_unwritten(Window bytes);

/// A copy leaves those bytes of its destination unwritten that were so in its source.
void copy_written(std::uintptr_t to, Window from);

/// The first of these bytes that nothing has written.
[[nodiscard]] std::optional<std::uintptr_t> first_unwritten(Window bytes);

/// Whether all of these bytes are written. Asking again, or about their neighbours, is quick.
[[nodiscard]] bool is_all_written(Window bytes);

/// Whether nothing has written any of these bytes.
[[nodiscard]] bool is_all_unwritten(Window bytes);

/// The fault of reading at this address, with all that its allocation tells.
[[nodiscard]] trace::Fault unwritten_read_at(std::uintptr_t address);

}  // namespace streams::sim
