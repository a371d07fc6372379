/// @file
/// Builds graded programs for one back end, compiling the course's own parts only once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "grade/course.hpp"
#include "grade/sandbox.hpp"
#include "support/process.hpp"

namespace streams::grade {

/// What a program is built for.
enum class Backend : std::uint8_t { sim, gpu };

/// A short name that changes when any of `parts` does. It is no cryptographic hash.
std::string fingerprint(const std::vector<std::string>& parts);

/// The limits on one run of a compiler.
support::Limits compiler_limits(Backend backend);

/// The toolkit's `include` folder, from which the simulator takes Thrust.
/// @throws support::Unavailable, saying how to get one, if there is none.
std::filesystem::path borrowed_headers();

/// A compiler, with the harness and one assignment's driver ready to link.
class Toolchain {
 public:
  /// Compiles the harness and the driver unless `cache` has them. Processes may share a cache.
  /// @throws support::Unavailable if there is no compiler; support::Error if those do not compile.
  Toolchain(Backend backend, Assignment assignment, std::filesystem::path cache);

  /// Builds the source `file` of `folder` into `program` there. For a GPU the reference solution
  /// is linked in too, so that both can be timed in one process.
  [[nodiscard]] support::ProcessResult build(const std::filesystem::path& folder,
                                             const std::string& file, const std::string& program,
                                             const Sandbox& sandbox) const;

  /// Builds `program` in `folder` with no solution in it, to give the right answers.
  void build_answers(const std::filesystem::path& folder, const std::string& program) const;

  /// The folders from which its programs load cuBLAS.
  [[nodiscard]] std::vector<std::filesystem::path> libraries() const;

  /// Changes with the compiler, the simulator, the harness and the assignment.
  [[nodiscard]] const std::string& identity() const { return identity_; }

 private:
  [[nodiscard]] support::ProcessResult compile(const std::filesystem::path& folder,
                                               const std::vector<std::string>& arguments,
                                               const Sandbox& sandbox = {}) const;
  void add_object(const std::filesystem::path& source, const std::string& context,
                  std::vector<std::string> flags);

  Backend backend_;
  Assignment assignment_;
  std::filesystem::path cache_;
  std::filesystem::path compiler_;
  std::vector<std::string> architectures_;  ///< Flags for nvcc.
  std::filesystem::path borrowed_;          ///< borrowed_headers(), if they are needed.
  std::vector<std::string> objects_;
  std::string identity_;
};

}  // namespace streams::grade
