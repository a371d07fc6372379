/// @file
/// The entry points that a file compiled with `--default-stream per-thread` links to.
#include "api/call.hpp"

/// Defines `name` again, with stream 0 meaning the calling thread's own default stream.
#define STREAMS_PER_THREAD(name, parameters, arguments)            \
  extern "C" cudaError_t name##_per_thread parameters {            \
    streams::sim::per_thread_caller = __builtin_return_address(0); \
    return name arguments;                                         \
  }

STREAMS_PER_THREAD(cudaStreamGetId, (cudaStream_t stream, unsigned long long* id), (stream, id))
STREAMS_PER_THREAD(cudaStreamQuery, (cudaStream_t stream), (stream))
STREAMS_PER_THREAD(cudaStreamSynchronize, (cudaStream_t stream), (stream))
STREAMS_PER_THREAD(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned flags),
                   (stream, event, flags))
STREAMS_PER_THREAD(cudaLaunchHostFunc,
                   (cudaStream_t stream, cudaHostFn_t function, void* user_data),
                   (stream, function, user_data))
STREAMS_PER_THREAD(cudaStreamAddCallback,
                   (cudaStream_t stream, cudaStreamCallback_t callback, void* user_data,
                    unsigned flags),
                   (stream, callback, user_data, flags))
STREAMS_PER_THREAD(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), (event, stream))
STREAMS_PER_THREAD(cudaEventRecordWithFlags,
                   (cudaEvent_t event, cudaStream_t stream, unsigned flags), (event, stream, flags))
STREAMS_PER_THREAD(cudaMemPrefetchAsync,
                   (const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                    cudaStream_t stream),
                   (pointer, bytes, location, flags, stream))
STREAMS_PER_THREAD(cudaMallocAsync, (void** pointer, size_t bytes, cudaStream_t stream),
                   (pointer, bytes, stream))
STREAMS_PER_THREAD(cudaMallocFromPoolAsync,
                   (void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream),
                   (pointer, bytes, pool, stream))
STREAMS_PER_THREAD(cudaLaunchKernelExC,
                   (const cudaLaunchConfig_t* config, const void* kernel, void** arguments),
                   (config, kernel, arguments))
STREAMS_PER_THREAD(cudaMemcpyBatchAsync,
                   (void* const* to, const void* const* from, const size_t* bytes, size_t count,
                    cudaMemcpyAttributes* attributes, size_t* firsts, size_t attribute_count,
                    cudaStream_t stream),
                   (to, from, bytes, count, attributes, firsts, attribute_count, stream))
STREAMS_PER_THREAD(cudaFreeAsync, (void* pointer, cudaStream_t stream), (pointer, stream))
STREAMS_PER_THREAD(cudaMemcpy, (void* to, const void* from, size_t bytes, cudaMemcpyKind kind),
                   (to, from, bytes, kind))
STREAMS_PER_THREAD(cudaMemcpyAsync,
                   (void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                    cudaStream_t stream),
                   (to, from, bytes, kind, stream))
STREAMS_PER_THREAD(cudaMemcpy2D,
                   (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                    size_t height, cudaMemcpyKind kind),
                   (to, to_pitch, from, from_pitch, width, height, kind))
STREAMS_PER_THREAD(cudaMemcpy2DAsync,
                   (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                    size_t height, cudaMemcpyKind kind, cudaStream_t stream),
                   (to, to_pitch, from, from_pitch, width, height, kind, stream))
STREAMS_PER_THREAD(cudaMemcpyPeerAsync,
                   (void* to, int to_device, const void* from, int from_device, size_t bytes,
                    cudaStream_t stream),
                   (to, to_device, from, from_device, bytes, stream))
STREAMS_PER_THREAD(cudaMemcpyToSymbol,
                   (const void* symbol, const void* from, size_t bytes, size_t offset,
                    cudaMemcpyKind kind),
                   (symbol, from, bytes, offset, kind))
STREAMS_PER_THREAD(cudaMemcpyFromSymbol,
                   (void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind),
                   (to, symbol, bytes, offset, kind))
STREAMS_PER_THREAD(cudaMemcpyToSymbolAsync,
                   (const void* symbol, const void* from, size_t bytes, size_t offset,
                    cudaMemcpyKind kind, cudaStream_t stream),
                   (symbol, from, bytes, offset, kind, stream))
STREAMS_PER_THREAD(cudaMemcpyFromSymbolAsync,
                   (void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                    cudaStream_t stream),
                   (to, symbol, bytes, offset, kind, stream))
STREAMS_PER_THREAD(cudaMemset, (void* pointer, int value, size_t bytes), (pointer, value, bytes))
STREAMS_PER_THREAD(cudaMemsetAsync, (void* pointer, int value, size_t bytes, cudaStream_t stream),
                   (pointer, value, bytes, stream))
STREAMS_PER_THREAD(cudaMemset2D,
                   (void* pointer, size_t pitch, int value, size_t width, size_t height),
                   (pointer, pitch, value, width, height))
STREAMS_PER_THREAD(cudaMemset2DAsync,
                   (void* pointer, size_t pitch, int value, size_t width, size_t height,
                    cudaStream_t stream),
                   (pointer, pitch, value, width, height, stream))
STREAMS_PER_THREAD(cudaStreamBeginCapture, (cudaStream_t stream, cudaStreamCaptureMode mode),
                   (stream, mode))
STREAMS_PER_THREAD(cudaStreamEndCapture, (cudaStream_t stream, cudaGraph_t* graph), (stream, graph))
STREAMS_PER_THREAD(cudaStreamIsCapturing, (cudaStream_t stream, cudaStreamCaptureStatus* status),
                   (stream, status))
STREAMS_PER_THREAD(cudaStreamBeginCaptureToGraph,
                   (cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                    const cudaGraphEdgeData* edges, size_t count, cudaStreamCaptureMode mode),
                   (stream, graph, after, edges, count, mode))
STREAMS_PER_THREAD(cudaStreamGetCaptureInfo,
                   (cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                    cudaGraph_t* graph, const cudaGraphNode_t** after,
                    const cudaGraphEdgeData** edges, size_t* count),
                   (stream, status, id, graph, after, edges, count))
STREAMS_PER_THREAD(cudaStreamUpdateCaptureDependencies,
                   (cudaStream_t stream, cudaGraphNode_t* after, const cudaGraphEdgeData* edges,
                    size_t count, unsigned flags),
                   (stream, after, edges, count, flags))
STREAMS_PER_THREAD(cudaGetDriverEntryPointByVersion,
                   (const char* name, void** function, unsigned version, unsigned long long flags,
                    cudaDriverEntryPointQueryResult* result),
                   (name, function, version,
                    flags == cudaEnableDefault ? 1ULL * cudaEnablePerThreadDefaultStream : flags,
                    result))
STREAMS_PER_THREAD(cudaGraphLaunch, (cudaGraphExec_t executable, cudaStream_t stream),
                   (executable, stream))
