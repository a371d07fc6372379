/// @file
/// Looks for a toolkit each time that a file is compiled, so one can be installed at any time.

#include "toolkit.hpp"

#include <cstdlib>
#include <filesystem>
#include <vector>

#include "messages.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cccl_mark = "/include/cccl/";

std::vector<fs::path> toolkit_candidates() {
  if (const char* chosen = std::getenv("STREAMSCOPE_TOOLKIT")) return {chosen};
  std::vector<fs::path> roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const char* root = std::getenv(variable)) roots.emplace_back(root);
  }
  if (const auto nvcc = support::find_program("nvcc")) {
    std::error_code ignored;
    roots.push_back(fs::canonical(*nvcc, ignored).parent_path().parent_path());
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/usr/local/cuda-13.0"});
  return roots;
}

// The stand-ins for CUB and for Thrust's kernels follow the inner interfaces of CCCL 3.0.
bool has_fitting_version(const fs::path& cccl) {
  const fs::path header = cccl / "cuda/std/__cccl/version.h";
  std::error_code ignored;
  return fs::is_regular_file(header, ignored) &&
         mentions(support::read_file(header), {"#define CCCL_VERSION 3000"});
}

const char* reason_to_refuse(std::string_view header) {
  for (const char* part : {"cub/agent/", "cub/block/", "cub/device/", "cub/grid/", "cub/warp/",
                           "cub/util_allocator", "cub/util_ptx"}) {
    if (support::starts_with(header, part)) return "that part of CUB";
  }
  const bool needs_gpu = is_one_of(header, {"cuda/barrier", "cuda/pipeline", "cuda/ptx",
                                            "cuda/annotated_ptr", "cuda/std/barrier"});
  return needs_gpu ? "that part of libcu++" : nullptr;
}

}  // namespace

std::optional<std::string> find_cccl() {
  for (const fs::path& root : toolkit_candidates()) {
    for (const char* target : {"", "targets/x86_64-linux", "targets/sbsa-linux"}) {
      const fs::path cccl = root / target / "include/cccl";
      if (has_fitting_version(cccl)) return fs::absolute(cccl).string();
    }
  }
  return std::nullopt;
}

bool is_toolkit_folder(const std::string& folder) {
  std::error_code ignored;
  return fs::exists(fs::path(folder) / "crt/host_config.h", ignored) ||
         fs::exists(fs::path(folder) / "../cccl/thrust", ignored);
}

bool is_borrowed(const Token& token) {
  return token.in_system_header && mentions(token.file, {cccl_mark});
}

std::string refuse_borrowed_headers(std::string_view preprocessed) {
  for (std::size_t at = 0; (at = preprocessed.find(cccl_mark, at)) != std::string_view::npos;) {
    at += cccl_mark.size();
    const std::string_view header = preprocessed.substr(at, preprocessed.find('"', at) - at);
    const bool is_entered = preprocessed.substr(at + header.size(), 5) == "\" 1 3";
    if (const char* reason = is_entered ? reason_to_refuse(header) : nullptr) {
      return "error: the simulator does not support " + std::string(header) + " (" + reason + ")\n";
    }
  }
  return "";
}

}  // namespace streams::simcc
