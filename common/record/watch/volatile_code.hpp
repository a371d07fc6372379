/// @file
/// Finds a module's volatile loads and stores, which the Sanitizer API reports as plain ones.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace streams::record::watch {

/// For each kernel that has any, by its symbol: a 1 or a 0 for each of its instructions.
using VolatileCode = std::map<std::string, std::vector<std::uint8_t>, std::less<>>;

/// Reads the machine code in a cubin, for compute capability 7.0 or later. An atomic load or
/// store of system or device scope counts as volatile. Whatever is no cubin has none.
[[nodiscard]] VolatileCode find_volatile_code(std::string_view cubin);

}  // namespace streams::record::watch
