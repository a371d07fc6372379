/// @file
/// Sees a host function fill the pageable buffer that it is given. Such memory cannot be guarded,
/// since its pages hold other things.
#pragma once

#include "cupti_versions.hpp"

namespace streams::record::watch {

/// Changes the call's parameters, so that the function's data is compared before and after it runs.
void watch_for_filling(cuLaunchHostFunc_params& call);

}  // namespace streams::record::watch
