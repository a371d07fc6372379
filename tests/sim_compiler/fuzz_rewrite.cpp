/// @file
/// A libFuzzer target for the rewriter. From the repository's root:
///
///     clang++ -std=c++17 -O1 -fsanitize=fuzzer,address,undefined -Icommon/support/include
///         -Icommon/sim/compiler/include tests/sim_compiler/fuzz_rewrite.cpp
///         common/sim/compiler/src/*.cpp common/support/src/*.cpp -o build/fuzz_rewrite
///     mkdir -p build/corpus && cp tests/sim_device/*.cu build/corpus
///     build/fuzz_rewrite -max_total_time=60 -max_len=2000 -timeout=5 build/corpus

#include <cstddef>
#include <cstdint>

#include "simcc/rewrite.hpp"

/// Any text must be rewritten or refused, without a crash or a hang.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    static_cast<void>(streams::simcc::rewrite({reinterpret_cast<const char*>(data), size}));
  } catch (const streams::simcc::SourceError&) {
    return 0;
  }
  return 0;
}
