/// @file
/// A launch in a header, and one in a macro.
#pragma once

/// Stores `value`.
template <class T>
__global__ void store(T* to, T value) {
  *to = value;
}

/// Launches store() from a header.
inline void store_from_header(int* to) { store<<<1, 1>>>(to, 7); }

/// Launches from a macro.
#define LAUNCH_ONE(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
