/// @file
/// How large a trace file and its parts may be.
#pragma once

#include <cstddef>
#include <cstdint>

namespace streams::trace {

/// The reader refuses a file past these. A Writer stays within them, and says what it left out.
struct Limits {
  std::uint64_t file_bytes = std::uint64_t{4} << 30U;
  std::size_t nesting = 16;
  std::size_t text_bytes = std::size_t{1} << 20U;  ///< Of one name.
  std::size_t event_values = 32'000'000;
  std::size_t imported_records = 20'000'000;  ///< Calls, operations and ranges of another profiler.
};

}  // namespace streams::trace
