/// @file
/// The stand-in for NVTX's C interface: ranges and marks appear in the simulated trace.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): programs expect the global names

/// @cond CUDA
#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE (static_cast<uint16_t>(sizeof(nvtxEventAttributes_t)))

using nvtxRangeId_t = uint64_t;
enum nvtxColorType_t { NVTX_COLOR_UNKNOWN = 0, NVTX_COLOR_ARGB = 1 };
enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN = 0,
  NVTX_MESSAGE_TYPE_ASCII = 1,
  NVTX_MESSAGE_TYPE_UNICODE = 2,
  NVTX_MESSAGE_TYPE_REGISTERED = 3,
};
enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN = 0,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64 = 1,
  NVTX_PAYLOAD_TYPE_INT64 = 2,
  NVTX_PAYLOAD_TYPE_DOUBLE = 3,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32 = 4,
  NVTX_PAYLOAD_TYPE_INT32 = 5,
  NVTX_PAYLOAD_TYPE_FLOAT = 6,
};

using nvtxDomainHandle_t = struct nvtxDomainRegistration_st*;
using nvtxStringHandle_t = struct nvtxStringRegistration_st*;

union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
};

struct nvtxEventAttributes_v2 {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  int32_t reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
};
using nvtxEventAttributes_t = nvtxEventAttributes_v2;

extern "C" {
int nvtxRangePushA(const char* name);
int nvtxRangePushEx(const nvtxEventAttributes_t* attributes);
int nvtxRangePop();
nvtxRangeId_t nvtxRangeStartA(const char* name);
nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* attributes);
void nvtxRangeEnd(nvtxRangeId_t range);
void nvtxMarkA(const char* name);
void nvtxMarkEx(const nvtxEventAttributes_t* attributes);
nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char* text);
nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t domain, const wchar_t* text);
}

// A trace has neither domains nor categories, so every domain is the default one.
inline nvtxDomainHandle_t nvtxDomainCreateA(const char* /*name*/) { return nullptr; }
inline nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t* /*name*/) { return nullptr; }
inline void nvtxDomainDestroy(nvtxDomainHandle_t /*domain*/) {}
inline void nvtxDomainNameCategoryA(nvtxDomainHandle_t /*domain*/, uint32_t /*category*/,
                                    const char* /*name*/) {}
inline void nvtxDomainNameCategoryW(nvtxDomainHandle_t /*domain*/, uint32_t /*category*/,
                                    const wchar_t* /*name*/) {}
inline int nvtxDomainRangePushEx(nvtxDomainHandle_t /*domain*/,
                                 const nvtxEventAttributes_t* attributes) {
  return nvtxRangePushEx(attributes);
}
inline int nvtxDomainRangePop(nvtxDomainHandle_t /*domain*/) { return nvtxRangePop(); }
inline nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t /*domain*/,
                                            const nvtxEventAttributes_t* attributes) {
  return nvtxRangeStartEx(attributes);
}
inline void nvtxDomainRangeEnd(nvtxDomainHandle_t /*domain*/, nvtxRangeId_t range) {
  nvtxRangeEnd(range);
}
inline void nvtxDomainMarkEx(nvtxDomainHandle_t /*domain*/,
                             const nvtxEventAttributes_t* attributes) {
  nvtxMarkEx(attributes);
}

#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
/// @endcond
