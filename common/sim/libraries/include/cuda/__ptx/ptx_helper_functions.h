/// @file
/// libcu++ names these intrinsics in code that only a GPU runs, so they need no definitions.
#pragma once

#include <cstddef>

/// @cond CUDA
std::size_t __cvta_generic_to_shared(const void* pointer);
std::size_t __cvta_generic_to_global(const void* pointer);
void* __cvta_shared_to_generic(std::size_t address);
void* __cvta_global_to_generic(std::size_t address);
/// @endcond

#include_next <cuda/__ptx/ptx_helper_functions.h>
