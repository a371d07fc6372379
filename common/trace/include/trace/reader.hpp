/// @file
/// Reads trace files and merges the parts that several processes wrote (`streams::trace_reader`).
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "trace/json_tree.hpp"
#include "trace/limits.hpp"
#include "trace/trace.hpp"

namespace streams::trace {

/// Another tool's Chrome trace. It is shown whatever comes before streamscope's header, so that a
/// pipe is read once whichever of the two it holds.
class ForeignFormat : public JsonVisitor {
 public:
  /// Whether what it has seen so far is in its format.
  [[nodiscard]] virtual bool is_recognized() const = 0;

  /// The trace, still to be normalized, of a file without the header. @throws Refusal
  [[nodiscard]] virtual Trace finish() = 0;
};

/// Reads and normalizes the trace at `path`, unpacking it if it holds gzip data.
/// @throws support::UsageError with one line that names the file and the cause: missing, empty,
/// truncated, damaged, not a streamscope trace, of a newer version, or past a limit.
[[nodiscard]] Trace read_trace(const std::string& path, const Limits& limits = {},
                               ForeignFormat* other = nullptr);

/// The same for a trace's text in memory; `name` stands for it in errors.
[[nodiscard]] Trace parse_trace(std::string_view text, std::string_view name = "the trace",
                                const Limits& limits = {}, ForeignFormat* other = nullptr);

/// Merges what the processes of a finished run wrote: `path` itself, if it is there, and every
/// `<path>.<pid>`. A part that ends early gives its whole records and an Interrupted gap. Times
/// are shifted so that the run starts at 0. No file is changed.
/// @return nothing if no process wrote a part.
[[nodiscard]] std::optional<Trace> merge_parts(const std::string& path);

/// Deletes every `<path>.<pid>` that is a trace part; other files of such a name are left alone.
void remove_parts(const std::string& path);

}  // namespace streams::trace
