/// @file
/// Which API functions are recorded, and how. Built from CUPTI's names for its callback ids, so it
/// also fits a library that is newer than the headers.
#pragma once

#include <atomic>
#include <deque>
#include <string>

#include "decoders.hpp"

namespace streams::record {

/// One function of the runtime or the driver.
struct ApiFunction {
  std::string name;  ///< As a program spells it: no version, no `_ptsz`.
  bool recorded = false;
  bool per_thread = false;  ///< Compiled for per-thread default streams.
  /// A runtime function has only a verb: what it counts as if no driver call is seen inside it.
  Decoder decoder;
  std::atomic<NameId> name_id{};  ///< Given out at the first call.
};

/// The functions of the runtime's or the driver's callback domain, by callback id.
[[nodiscard]] std::deque<ApiFunction> list_functions(CUpti_CallbackDomain domain);

}  // namespace streams::record
