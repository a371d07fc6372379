/// @file
/// Thrust lists error codes that the simulator never returns.
#pragma once

#include <thrust/detail/config.h>

/// @cond CUDA
THRUST_NAMESPACE_BEGIN
namespace system::cuda::errc {

inline constexpr int cudaErrorProfilerDisabled = 5;
inline constexpr int cudaErrorInvalidTexture = 18;
inline constexpr int cudaErrorInvalidTextureBinding = 19;
inline constexpr int cudaErrorInvalidChannelDescriptor = 20;
inline constexpr int cudaErrorInvalidFilterSetting = 26;
inline constexpr int cudaErrorInvalidNormSetting = 27;
inline constexpr int cudaErrorDuplicateVariableName = 43;
inline constexpr int cudaErrorDuplicateTextureName = 44;
inline constexpr int cudaErrorDuplicateSurfaceName = 45;
inline constexpr int cudaErrorIncompatibleDriverContext = 49;
inline constexpr int cudaErrorLaunchMaxDepthExceeded = 65;
inline constexpr int cudaErrorLaunchFileScopedTex = 66;
inline constexpr int cudaErrorLaunchFileScopedSurf = 67;
inline constexpr int cudaErrorSyncDepthExceeded = 68;
inline constexpr int cudaErrorStartupFailure = 127;
inline constexpr int cudaErrorMapBufferObjectFailed = 205;
inline constexpr int cudaErrorUnmapBufferObjectFailed = 206;
inline constexpr int cudaErrorDeviceAlreadyInUse = 216;
inline constexpr int cudaErrorSharedObjectSymbolNotFound = 302;
inline constexpr int cudaErrorSharedObjectInitFailed = 303;
inline constexpr int cudaErrorTooManyPeers = 711;

}  // namespace system::cuda::errc
THRUST_NAMESPACE_END
/// @endcond

#include_next <thrust/system/cuda/error.h>
