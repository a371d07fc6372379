/// @file
/// The stand-in for NVTX's C interface: ranges and marks appear in the simulated trace.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): programs expect the global names

/// @cond CUDA
#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE (static_cast<uint16_t>(sizeof(nvtxEventAttributes_t)))

using nvtxRangeId_t = uint64_t;
enum nvtxColorType_t { NVTX_COLOR_UNKNOWN = 0, NVTX_COLOR_ARGB = 1 };
enum nvtxMessageType_t { NVTX_MESSAGE_UNKNOWN = 0, NVTX_MESSAGE_TYPE_ASCII = 1 };

struct nvtxEventAttributes_t {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t messageType;
  union {
    const char* ascii;
  } message;
};

extern "C" {
int nvtxRangePushA(const char* name);
int nvtxRangePushEx(const nvtxEventAttributes_t* attributes);
int nvtxRangePop();
nvtxRangeId_t nvtxRangeStartA(const char* name);
nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* attributes);
void nvtxRangeEnd(nvtxRangeId_t range);
void nvtxMarkA(const char* name);
void nvtxMarkEx(const nvtxEventAttributes_t* attributes);
}

#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
/// @endcond
