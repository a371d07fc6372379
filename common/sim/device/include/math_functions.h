/// @file
/// Many programs include this. A `.cu` file has what it declares without it.
#pragma once

#include <cuda_runtime.h>
