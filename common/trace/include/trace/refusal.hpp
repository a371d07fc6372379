/// @file
/// Why a file is no usable trace.
#pragma once

#include <cstdint>
#include <string>

#include "support/error.hpp"

namespace streams::trace {

/// The message completes a sentence that begins with the file's name.
class Refusal : public support::Error {
 public:
  using support::Error::Error;
};

/// The input ended within the document.
class EndedEarly : public Refusal {
 public:
  using Refusal::Refusal;
};

/// The input is not one JSON object.
class InvalidJson : public Refusal {
 public:
  explicit InvalidJson(std::uint64_t byte)
      : Refusal("is damaged: its JSON is invalid at byte " + std::to_string(byte)) {}
};

[[noreturn]] inline void refuse_long_value() { throw Refusal("holds a value that is too long"); }

}  // namespace streams::trace
