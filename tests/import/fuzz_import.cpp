/// @file
/// A libFuzzer target: any file is either refused in one line, or imported, explained and printed.
/// tests/analyze/fuzz.sh builds and runs it.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "analyze/print.hpp"
#include "import/import.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace streams;
  static const support::TemporaryFolder folder;
  const std::string path = folder.path() / "input";
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  try {
    const trace::Trace trace = importing::open_trace(path);
    const analyze::Report report = analyze::explain(trace);
    if (to_text(trace, report).find('\x1b') != std::string::npos) std::abort();
    static_cast<void>(to_json(trace, report));
    static_cast<void>(analyze::predict_fixed(trace));
  } catch (const support::UsageError& refusal) {
    if (std::strchr(refusal.what(), '\n') != nullptr) std::abort();
  } catch (const support::Unavailable&) {  // NOLINT(bugprone-empty-catch): nsys is not installed.
  }
  return 0;
}
