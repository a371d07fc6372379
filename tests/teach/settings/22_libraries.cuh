/// @file
/// Thrust, for the questions of lesson 22.
#pragma once

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/reduce.h>

#include <cstdlib>

// In the setting all kernels are loaded already, and a library's cannot be named.
const int loads_eagerly = setenv("CUDA_MODULE_LOADING", "EAGER", 1);
