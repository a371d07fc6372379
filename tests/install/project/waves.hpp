/// @file
/// What the project's libraries offer.
#pragma once

#include <cuda_runtime.h>

constexpr int count = 64;
constexpr int factor = 3;

__device__ int value_at(int index);
void fill(int* values, cudaStream_t stream);
[[gnu::visibility("default")]] void scale(int* values, cudaStream_t stream);
extern "C" int sum(const int* values, int length);
