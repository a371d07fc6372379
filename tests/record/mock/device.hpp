/// @file
/// What the mock driver's files share: streams, and the running of work.
#pragma once

#include "mock.hpp"

/// A stream.
struct CUstream_st {
  std::uint64_t busy_until = 0;
  std::uint32_t channel = 0;
  CUgreenCtx green = nullptr;  ///< The mock's handle is its number of multiprocessors.
  CUgraph capture = nullptr;
  std::vector<CUgraphNode> frontier;  ///< What the next captured node depends on.
};

/// An event: the state of a stream at its latest record.
struct CUevent_st : CUstream_st {};

namespace mock {

/// The stream behind a handle. All default streams are one here: the mock only keeps time.
CUstream_st& stream_of(CUstream handle);

/// Runs a kernel, or adds it to the stream's capture.
CUresult launch(CUfunction kernel, unsigned blocks, unsigned threads, CUstream stream,
                void** arguments, std::uint64_t node = 0);

/// Runs a copy, or adds it to the stream's capture.
CUresult copy(const CUDA_MEMCPY3D& what, CUstream stream, std::uint64_t node = 0);

}  // namespace mock

/// Defines the body of a driver function: `body` sees the parameters, as `p`, that the entry
/// callback left behind.
#define TRACED(function, body, ...)                                                             \
  function##_params p{__VA_ARGS__};                                                             \
  return mock::traced(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_##function, &p, [&] { \
    body;                                                                                       \
    return CUDA_SUCCESS;                                                                        \
  })
