/// @file
/// Locks and joins are not seen, so threads and host functions count as ordered as they ran. To
/// show who really waits for whom, the first few of them that could signal another are made late.
#pragma once

#include <string_view>

#include "cupti_versions.hpp"

namespace streams::record::watch {

/// Holds the thread as it leaves the driver's `function`, if that is a sync and it is not alone.
void hold_return(std::string_view function);

/// Changes the call's parameters, so that the host function starts late.
void hold_start(cuLaunchHostFunc_params& call);

}  // namespace streams::record::watch
