/// @file
/// What a call's status means.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "record/journal.hpp"
#include "support/cuda_errors.h"

namespace streams::record {

/// Tells real failures from the ways in which programs and libraries ask questions.
[[nodiscard]] inline trace::Outcome outcome_of(std::string_view function, std::uint32_t status) {
  constexpr std::uint32_t shutting_down = 4;
  constexpr std::uint32_t not_ready = 600;
  constexpr std::uint32_t peer_access_already_enabled = 704;
  constexpr std::array<std::string_view, 7> questions{
      "cudaPointerGetAttributes", "cudaHostGetDevicePointer", "cudaHostGetFlags",
      "cudaDeviceGetAttribute",   "cudaFuncGetAttributes",    "cudaGetDriverEntryPoint",
      "cudaGraphExecUpdate"};
  if (status == 0) return trace::Outcome::Success;
  if (status == not_ready) return trace::Outcome::NotReady;
  const auto begins = [&](std::string_view name) {
    return function.substr(0, name.size()) == name;
  };
  const bool harmless = status == shutting_down || status == peer_access_already_enabled ||
                        std::any_of(questions.begin(), questions.end(), begins);
  return harmless ? trace::Outcome::Probe : trace::Outcome::Failed;
}

/// The runtime's name for a runtime call's error, and the driver's for a driver call's. The two
/// share their numbers, so either stands in for the other.
[[nodiscard]] inline std::string error_name(const CallEntry& call, std::string_view drivers_name) {
  struct Code {
    std::uint32_t value;
    const char* name;
  };
#define STREAMS_RECORD_CODE(name, value, description) {value, #name},
  static constexpr Code codes[] = {STREAMS_CUDA_ERRORS(STREAMS_RECORD_CODE)};
#undef STREAMS_RECORD_CODE
  if (call.runtime_correlation != 0 || drivers_name.empty()) {
    for (const Code& code : codes) {
      if (code.value == call.status) return code.name;
    }
  }
  return drivers_name.empty() ? "CUDA error " + std::to_string(call.status)
                              : std::string(drivers_name);
}

}  // namespace streams::record
