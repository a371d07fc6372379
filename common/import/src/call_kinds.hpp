/// @file
/// What a call's name says about it.
#pragma once

#include <string_view>

#include "trace/activity.hpp"

namespace streams::importing {

struct CallMeaning {
  trace::Name name;  ///< As the user wrote it: `cudaMemcpy` for `cudaMemcpy_ptds_v7000`.
  trace::CallKind kind = trace::CallKind::Other;
  bool synchronous = false;
  bool allocates_managed = false;
  bool is_telling = false;  ///< It orders nothing, but the analysis looks for it by name.
};

/// For the runtime's calls, the driver's and HIP's.
[[nodiscard]] CallMeaning meaning_of(std::string_view symbol);

/// Such as `cudaErrorInvalidValue`.
[[nodiscard]] std::string error_name(std::int64_t code);

}  // namespace streams::importing
