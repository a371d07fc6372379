/// @file
/// Drives nvcc or the simulator's compiler, which take the same flags.
#include "grade/toolchain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "grade/run.hpp"
#include "grade/submissions.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

namespace fs = std::filesystem;

fs::path find_compiler(Backend backend) {
  if (backend == Backend::sim) {
    const fs::path simcc = support::install_root() / "bin" / "streamscope-simcc";
    if (exists(simcc)) return simcc;
    throw support::Unavailable("the simulator is not built: run make first");
  }
  const char* chosen = std::getenv("CUDACXX");
  if (chosen != nullptr && exists(fs::path(chosen))) return fs::absolute(chosen);
  if (const auto nvcc = support::find_program("nvcc")) return *nvcc;
  if (const fs::path nvcc = "/usr/local/cuda/bin/nvcc"; exists(nvcc)) return nvcc;
  throw support::Unavailable("nvcc is not on PATH; to grade without it, use BACKEND=sim");
}

/// The files at or under `path`, in order.
std::vector<fs::path> files_under(const fs::path& path) {
  if (!is_directory(path)) return exists(path) ? std::vector{path} : std::vector<fs::path>{};
  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::follow_directory_symlink)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// For tools, which are large and never edited: their sizes and dates stand for their contents.
std::string stamp_of(const std::vector<fs::path>& paths) {
  std::string stamp;
  for (const fs::path& path : paths) {
    for (const fs::path& file : files_under(path)) {
      stamp += fmt::format("{} {} {}\n", file.filename().string(), file_size(file),
                           last_write_time(file).time_since_epoch().count());
    }
  }
  return stamp;
}

/// nvcc's flags for the GPUs in this machine. `-arch=native` would start CUDA for every file, which
/// is slow and disturbs whoever is being timed.
std::vector<std::string> architecture_flags(const fs::path& course, const fs::path& nvcc) {
  const support::ProcessResult result =
      support::run({{"bash", course / "common" / "cmake" / "gpu-architectures.sh", nvcc},
                    support::Output::capture});
  if (!result.succeeded()) {
    throw support::Unavailable(std::string(support::trim(result.output)) +
                               "; grade with BACKEND=sim");
  }
  std::vector<std::string> flags;
  for (const std::string& code : support::lines_of(result.output)) {
    flags.push_back("-gencode=arch=compute" + code.substr(code.find('_')) + ",code=" + code);
  }
  return flags;
}

std::string tools_stamp(Backend backend, const fs::path& compiler) {
  if (backend == Backend::gpu) return stamp_of({compiler});
  const fs::path root = support::install_root();
  return stamp_of({compiler, root / "include" / "streamscope", root / "lib" / "streamscope",
                   root / "share" / "streamscope"});
}

}  // namespace

std::string fingerprint(const std::vector<std::string>& parts) {
  constexpr std::uint64_t fnv_prime = 0x100000001b3;
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::string& part : parts) {
    for (const char byte : part) hash = (hash ^ static_cast<unsigned char>(byte)) * fnv_prime;
    hash = (hash ^ part.size()) * fnv_prime;
  }
  return fmt::format("{:016x}", hash);
}

support::Limits compiler_limits(Backend backend) {
  using namespace std::chrono_literals;
  constexpr std::size_t mebibyte = std::size_t{1} << 20U;
  return {180s, 45s, (backend == Backend::sim ? 600 : 2048) * mebibyte, mebibyte};
}

// The simulator's compiler knows where to look, and a sandbox has to be told.
fs::path borrowed_headers() {
  const std::string header = "/cccl/thrust/version.h";
  const support::TemporaryFolder folder;
  support::write_file(folder.path() / "assignment.cu", "#include <thrust/version.h>\n");
  const support::ProcessResult result =
      support::run({{find_compiler(Backend::sim), "-M", "assignment.cu", "-o", "headers.d"},
                    support::Output::capture_merged,
                    {},
                    folder.path()});
  if (!result.succeeded())
    throw support::Unavailable(first_error(result, compiler_limits(Backend::sim)));
  // Make's rules put a backslash before a space that is part of a name.
  const std::string rule =
      support::replace_all(support::read_text(folder.path() / "headers.d"), "\\ ", "\t");
  for (const std::string& word : support::split(support::replace_all(rule, "\n", " "), ' ')) {
    if (!support::ends_with(word, header)) continue;
    return fs::canonical(
        support::replace_all(word.substr(0, word.size() - header.size()), "\t", " "));
  }
  throw support::Unavailable(
      "the simulator takes Thrust from no CUDA 13.0 toolkit; set "
      "STREAMSCOPE_TOOLKIT to the folder of one");
}

Toolchain::Toolchain(Backend backend, Assignment assignment, fs::path cache)
    : backend_(backend),
      assignment_(std::move(assignment)),
      cache_(std::move(cache)),
      compiler_(fs::canonical(find_compiler(backend))),
      architectures_(backend == Backend::gpu ? architecture_flags(assignment_.course, compiler_)
                                             : std::vector<std::string>()) {
  if (assignment_.rubric.libraries && backend == Backend::sim) borrowed_ = borrowed_headers();
  const fs::path common = assignment_.course / "common";
  // Nodes with different GPUs may share a cache.
  std::vector<std::string> shared{tools_stamp(backend, compiler_) +
                                  support::join(architectures_, " ")};
  for (const char* header : {"grade/include/grade/student.hpp", "grade/include/grade/driver.hpp",
                             "grade/include/grade/protocol.hpp", "lab/include/lab/cores.hpp",
                             "lab/include/lab/spin.hpp"}) {
    shared.push_back(support::read_file(common / header));
  }
  add_object(common / "grade" / "harness" / "harness.cu", fingerprint(shared), {});

  shared.push_back(support::read_file(assignment_.folder() / "task.hpp"));
  add_object(assignment_.folder() / "driver.cu", fingerprint(shared), assignment_.rubric.flags);
  if (backend == Backend::gpu) {
    std::vector<std::string> flags = assignment_.rubric.flags;
    flags.emplace_back("-Dsolve=reference_solve");
    add_object(assignment_.reference(), fingerprint(shared), flags);
  }
}

support::ProcessResult Toolchain::build(const fs::path& folder, const std::string& file,
                                        const std::string& program, const Sandbox& sandbox) const {
  std::vector<std::string> arguments = assignment_.rubric.flags;
  arguments.insert(arguments.end(), objects_.begin(), objects_.end());
  arguments.insert(arguments.end(), {file, "-o", program, "-lpthread", "-ldl"});
  if (assignment_.rubric.libraries) arguments.emplace_back("-lcublas");
  for (const fs::path& libraries : libraries())
    arguments.insert(arguments.end(), {"-Xlinker", "-rpath=" + libraries.string()});
  return compile(folder, arguments, sandbox);
}

std::vector<fs::path> Toolchain::libraries() const {
  if (!assignment_.rubric.libraries || backend_ == Backend::sim) return {};
  std::vector<fs::path> folders;
  for (const char* name : {"lib64", "lib"}) {
    const fs::path folder = compiler_.parent_path().parent_path() / name;
    if (exists(folder / "libcublas.so"))
      folders.push_back(fs::canonical(folder / "libcublas.so").parent_path());
  }
  return folders;
}

void Toolchain::build_answers(const fs::path& folder, const std::string& program) const {
  // A weak symbol needs no definition, so the driver need not be compiled again.
  support::ProcessResult result = support::run(
      {{"objcopy", "--wildcard", "--weaken-symbol=_Z*5solve*", objects_.at(1), folder / "driver.o"},
       support::Output::capture_merged});
  std::vector<std::string> arguments = assignment_.rubric.flags;
  arguments.insert(arguments.end(), {objects_.front(), "driver.o", "-o", program});
  if (result.succeeded()) result = compile(folder, arguments);
  if (result.succeeded()) return;
  const std::string cause = first_error(result, compiler_limits(backend_));
  if (cause.find("cuBLAS was not built") != std::string::npos) throw support::Unavailable(cause);
  throw support::Error(
      fmt::format("the driver of assignment {} does not build without a solution: {}",
                  assignment_.number(), cause));
}

support::ProcessResult Toolchain::compile(const fs::path& folder,
                                          const std::vector<std::string>& arguments,
                                          const Sandbox& sandbox) const {
  // The assignment's own folder also holds the rubric, so only its headers are given.
  for (const fs::path& file : fs::directory_iterator(assignment_.folder())) {
    if (is_header(file)) support::write_file(folder / file.filename(), support::read_text(file));
  }
  const fs::path common = assignment_.course / "common";
  const fs::path root = support::install_root();
  Access access{{common / "grade" / "include", common / "lab" / "include"}, {folder}};
  support::Process process{{compiler_, "-std=c++17", "-O2", "-I."},
                           support::Output::capture_merged};
  process.arguments.insert(process.arguments.end(), architectures_.begin(), architectures_.end());
  for (const fs::path& include : access.readable)
    process.arguments.push_back("-I" + include.string());
  process.arguments.insert(process.arguments.end(), arguments.begin(), arguments.end());
  // A compiler that is stopped leaves its scratch files behind; here they go with the folder.
  process.environment = {{"TMPDIR", folder}, {"LC_ALL", "C"}};
  process.directory = folder;
  process.limits = compiler_limits(backend_);

  std::vector<fs::path>& readable = access.readable;
  readable.insert(readable.end(), objects_.begin(), objects_.end());
  readable.insert(readable.end(), {root / "bin" / "streamscope-simcc",
                                   root / "include" / "streamscope", root / "lib" / "streamscope"});
  if (!borrowed_.empty()) {
    readable.push_back(borrowed_);
    process.environment["STREAMSCOPE_TOOLKIT"] = borrowed_.parent_path();
  }
  if (backend_ == Backend::gpu) {
    for (const fs::path& part : installation_of(compiler_)) readable.push_back(part);
  }
  return sandbox.run(process, access);
}

void Toolchain::add_object(const fs::path& source, const std::string& context,
                           std::vector<std::string> flags) {
  const std::string text = support::read_text(source);
  std::vector<std::string> parts = flags;
  parts.insert(parts.end(), {context, text});
  const std::string key = fingerprint(parts);
  identity_ = fingerprint({identity_, key});
  const fs::path object = absolute(cache_) / fmt::format("{}-{}.o", source.stem().string(), key);
  objects_.push_back(object);
  if (exists(object)) return;

  const support::TemporaryFolder folder;
  support::write_file(folder.path() / source.filename(), text);
  flags.insert(flags.end(), {"-c", source.filename(), "-o", "part.o"});
  const support::ProcessResult result = compile(folder.path(), flags);
  if (!result.succeeded()) {
    throw support::Error(fmt::format("{} does not compile: {}", source.string(),
                                     first_error(result, compiler_limits(backend_))));
  }
  support::write_file(object, support::read_file(folder.path() / "part.o"));
}

}  // namespace streams::grade
