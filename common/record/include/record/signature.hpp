/// @file
/// What a kernel's mangled name tells about its parameters.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace streams::record {

/// What a kernel may do with one parameter.
enum class ParameterUse : std::uint8_t {
  Number,        ///< An arithmetic type: no address, whatever its bits look like.
  ConstPointer,  ///< It only reads what this points to.
  Pointer,       ///< It may read or write what this points to.
  Object,        ///< A struct, lambda or enum, in which pointers may hide.
};

/// A kernel's name and parameters.
struct Signature {
  std::string name;                                     ///< Demangled, with its parameter list.
  std::optional<std::vector<ParameterUse>> parameters;  ///< None for an `extern "C"` kernel.
};

/// Reads a kernel's symbol.
[[nodiscard]] Signature parse_signature(std::string_view symbol);

}  // namespace streams::record
