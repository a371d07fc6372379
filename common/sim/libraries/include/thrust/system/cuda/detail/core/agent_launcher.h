/// @file
/// Borrowed algorithms include this, but launch only through CUB.
#pragma once

#include <thrust/system/cuda/detail/core/util.h>
