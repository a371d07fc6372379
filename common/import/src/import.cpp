/// @file
/// Tells the formats apart by their first bytes.
#include "import/import.hpp"

#include <filesystem>
#include <fstream>

#include "nsight.hpp"
#include "pytorch.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "trace/input.hpp"

namespace streams::importing {
namespace {

namespace fs = std::filesystem;
using trace::Refusal;

/// The first bytes of a file, as it is stored and as it unpacks.
struct Beginning {
  explicit Beginning(const std::string& path) : text(64, '\0') {
    is_packed = std::ifstream(path, std::ios::binary).get() == 0x1F;
    text.resize(trace::Input(trace::Input::Path{path}, UINT64_MAX).read(text.data(), text.size()));
  }

  [[nodiscard]] bool is(std::string_view mark) const { return support::starts_with(text, mark); }

  std::string text;
  bool is_packed = false;
};

/// SQLite and `nsys` read only plain files, and `nsys` goes by the name.
void unpack(const std::string& path, const fs::path& to, const trace::Limits& limits) {
  trace::Input input(trace::Input::Path{path}, limits.file_bytes);
  std::ofstream output(to, std::ios::binary);
  std::string block(std::size_t{1} << 20U, '\0');
  while (const std::size_t count = input.read(block.data(), block.size())) {
    output.write(block.data(), static_cast<std::streamsize>(count));
  }
  if (!output.flush()) throw support::Error("cannot write " + support::printable(to.string()));
}

trace::Trace read_database([[maybe_unused]] const fs::path& path,
                           [[maybe_unused]] const trace::Limits& limits) {
#ifdef STREAMS_HAS_SQLITE
  trace::Trace trace = read_nsight(path, limits);
  try {
    normalize(trace);
  } catch (const support::Error& contradiction) {
    throw Refusal(std::string("is damaged: ") + contradiction.what());
  }
  return trace;
#else
  throw support::Unavailable(
      "this streamscope was built without SQLite, which traces of Nsight Systems need: install "
      "libsqlite3-dev or run `make deps` online, then run `make clean`");
#endif
}

void export_report(const std::string& name, const fs::path& report, const fs::path& to) {
  if (!support::find_program("nsys")) {
    throw support::Unavailable(
        support::printable(name) +
        " is a report of Nsight Systems, and nsys is not installed here: run "
        "`nsys export --type sqlite` on it where it is, and open the .sqlite file");
  }
  const support::ProcessResult result =
      support::run({{"nsys", "export", "--type", "sqlite", "--output", to, fs::absolute(report)},
                    support::Output::capture_merged});
  if (result.succeeded() && fs::exists(to)) return;
  const std::vector<std::string> lines = support::lines_of(support::trim(result.output));
  throw Refusal("cannot be exported by nsys: " +
                (lines.empty() ? "it ended with status " + std::to_string(result.status)
                               : support::printable(lines.back())));
}

/// Nothing if the file is to be read as JSON.
std::optional<trace::Trace> read_if_binary(const std::string& path, const trace::Limits& limits) {
  const Beginning beginning(path);
  if (beginning.is("version https://git-lfs")) {
    throw Refusal("is only a Git LFS pointer: get the trace with `git lfs pull`");
  }
  if (beginning.is("PK\3\4")) throw Refusal("is a zip archive: unpack it first");
  const bool is_report = beginning.is("NVIDIA Tegra Profiler Report");
  if (!is_report && !beginning.is("SQLite format 3")) return std::nullopt;
  if (!is_report && !beginning.is_packed) return read_database(path, limits);

  const support::TemporaryFolder folder;
  const fs::path database = folder.path() / "export.sqlite";
  fs::path plain = path;
  if (beginning.is_packed || (plain.extension() != ".nsys-rep" && plain.extension() != ".qdrep")) {
    plain = is_report ? folder.path() / "report.nsys-rep" : database;
    unpack(path, plain, limits);
  }
  if (is_report) export_report(path, plain, database);
  return read_database(database, limits);
}

}  // namespace

trace::Trace open_trace(const std::string& path, const trace::Limits& limits) {
  try {
    std::error_code missing;
    // A pipe can be read only once, so it must hold JSON.
    if (fs::is_regular_file(path, missing)) {
      if (std::optional<trace::Trace> trace = read_if_binary(path, limits))
        return std::move(*trace);
    }
  } catch (const Refusal& refusal) {
    throw support::UsageError(support::printable(path) + " " + refusal.what());
  }
  PyTorchFormat pytorch(limits);
  return trace::read_trace(path, limits, &pytorch);
}

}  // namespace streams::importing
