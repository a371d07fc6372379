/// @file
/// Reads the parameters of driver calls. The runtime's calls all end in these, and unlike some of
/// the runtime's (`<<<>>>` in CUDA 13), their parameters are published.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "cupti_versions.hpp"
#include "record/journal.hpp"

namespace streams::record {

/// A journal entry in the making.
struct DecodedCall {
  CallEntry entry;
  std::string tail;
};

/// How one driver function is recorded.
struct Decoder {
  Verb verb = Verb::Other;
  /// Fills in the entry after the call succeeded, or answered "not ready". Optional.
  void (*decode)(const void* parameters, DecodedCall& call) = nullptr;
  /// Runs before the driver does. Optional.
  void (*prepare)(const CUpti_CallbackData& data) = nullptr;
};

/// Decoders by the function's name, without `_ptsz` or `_ptds`: those take the same parameters.
using DecoderTable = std::unordered_map<std::string_view, Decoder>;

/// Adapts `decode(const Parameters&, DecodedCall&)` to Decoder::decode.
template <typename Parameters, void (*decode)(const Parameters&, DecodedCall&)>
void decode_as(const void* parameters, DecodedCall& call) {
  decode(*static_cast<const Parameters*>(parameters), call);
}

/// A row of a DecoderTable for a driver function, whose parameter struct CUPTI names after it.
#define STREAMS_DECODER(function, verb, ...)                                     \
  {                                                                              \
    #function, Decoder { Verb::verb, decode_as<function##_params, __VA_ARGS__> } \
  }

/// Copies, memsets, prefetches, allocating and freeing.
[[nodiscard]] DecoderTable memory_decoders();

/// Launches, streams, events, graphs and contexts.
[[nodiscard]] DecoderTable stream_decoders();

/// For a function that has no decoder: one that at least says what the trace will lack, or, for
/// calls that change nothing but may fail, records the failure. Null for all others.
[[nodiscard]] const Decoder* fallback_decoder(std::string_view function);

}  // namespace streams::record
