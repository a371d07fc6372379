/// @file
/// The last error, and errors' names.
#include "api/call.hpp"

namespace streams::sim {
namespace {

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* description;
};

#define STREAMS_SIM_TEXT(name, value, description) ErrorText{name, #name, description},
constexpr std::array error_texts{STREAMS_SIM_ERRORS(STREAMS_SIM_TEXT)};
#undef STREAMS_SIM_TEXT

ErrorText text_of(cudaError_t error) {
  for (const ErrorText& text : error_texts) {
    if (text.error == error) return text;
  }
  return {error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return last_error; }

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return text_of(error).description; }

}  // extern "C"

}  // namespace streams::sim
