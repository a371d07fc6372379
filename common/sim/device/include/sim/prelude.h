/// @file
/// What a `.cu` file has without including anything, as with nvcc.
#pragma once

// NOLINTBEGIN(modernize-deprecated-headers): programs expect the global names
#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
// NOLINTEND(modernize-deprecated-headers)

#include <cuda_runtime.h>
#include <sim/device_atomics.h>
#include <sim/device_math.h>
#include <sim/device_threads.h>
#include <sim/generated.h>
#include <sim/light_hooks.h>

#include <new>
