/// @file
/// Making handles and changing their settings, and the names of statuses.

#include "handles.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace streams::sim::blas {
namespace {

constexpr std::size_t workspace_slots = 4096;

// A program's static objects may destroy handles after this file's would have gone.
std::set<cublasHandle_t>& live_handles() {
  static auto& handles = *new std::set<cublasHandle_t>;
  return handles;
}

template <class T>
cublasStatus_t get(cublasHandle_t handle, T cublasContext::* setting, T* value) {
  if (!is_live(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (value == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  *value = handle->*setting;
  return CUBLAS_STATUS_SUCCESS;
}

struct Status {
  cublasStatus_t value;
  const char* name;
  const char* meaning;
};

Status describe(cublasStatus_t status) {
#define STREAMS_STATUS(name, meaning)                     \
  {                                                       \
    CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, meaning \
  }
  constexpr std::array<Status, 10> known{{
      STREAMS_STATUS(SUCCESS, "success"),
      STREAMS_STATUS(NOT_INITIALIZED, "the handle has not been created"),
      STREAMS_STATUS(ALLOC_FAILED, "an allocation failed"),
      STREAMS_STATUS(INVALID_VALUE, "an argument is not valid"),
      STREAMS_STATUS(ARCH_MISMATCH, "the device lacks a feature"),
      STREAMS_STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
      STREAMS_STATUS(EXECUTION_FAILED, "a kernel failed to run"),
      STREAMS_STATUS(INTERNAL_ERROR, "an internal operation failed"),
      STREAMS_STATUS(NOT_SUPPORTED, "the operation is not supported"),
      STREAMS_STATUS(LICENSE_ERROR, "a license is missing"),
  }};
#undef STREAMS_STATUS
  const auto* const found = std::find_if(known.begin(), known.end(),
                                         [&](const Status& each) { return each.value == status; });
  return found != known.end() ? *found : Status{status, "<unknown>", "<unknown>"};
}

}  // namespace

bool is_live(cublasHandle_t handle) { return live_handles().count(handle) != 0; }

}  // namespace streams::sim::blas

namespace blas = streams::sim::blas;

void* cublasContext::result_slot() {
  const std::size_t slot =
      slots.try_emplace(std::this_thread::get_id(), slots.size()).first->second;
  return workspace + (slot % blas::workspace_slots);
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  if (handle == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  double* workspace = nullptr;
  if (cudaMalloc(&workspace, blas::workspace_slots * sizeof(double)) != cudaSuccess) {
    return CUBLAS_STATUS_ALLOC_FAILED;
  }
  *handle = *blas::live_handles().insert(new cublasContext).first;
  (*handle)->workspace = workspace;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  if (blas::live_handles().erase(handle) == 0) return CUBLAS_STATUS_NOT_INITIALIZED;
  cudaDeviceSynchronize();
  cudaFree(handle->workspace);
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  if (!blas::is_live(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
  handle->stream = stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  if (!blas::is_live(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (mode != CUBLAS_POINTER_MODE_HOST && mode != CUBLAS_POINTER_MODE_DEVICE)
    return CUBLAS_STATUS_INVALID_VALUE;
  handle->pointer_mode = mode;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return blas::get(handle, &cublasContext::stream, stream);
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return blas::get(handle, &cublasContext::pointer_mode, mode);
}

const char* cublasGetStatusName(cublasStatus_t status) { return blas::describe(status).name; }

const char* cublasGetStatusString(cublasStatus_t status) { return blas::describe(status).meaning; }
