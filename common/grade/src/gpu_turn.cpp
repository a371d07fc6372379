/// @file
/// An `flock` on a file that everyone may write, in which each holder signs its name.
#include "grade/gpu_turn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>

#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

using TurnClock = std::chrono::steady_clock;

[[noreturn]] void cannot_lock(const std::filesystem::path& file, const std::string& cause) {
  throw support::Unavailable(
      fmt::format("cannot take turns on the GPU through {}: {}; set STREAMS_GPU_LOCK to another "
                  "file, or use BACKEND=sim",
                  support::printable(file.string()), cause));
}

/// Linux refuses `O_CREAT` on another user's file in /tmp, so creating is a step of its own.
int open_lock(const std::filesystem::path& file) {
  constexpr int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  constexpr mode_t for_everyone = 0666;
  int descriptor = open(file.c_str(), flags | O_CREAT | O_EXCL, for_everyone);
  if (descriptor >= 0) {
    fchmod(descriptor, for_everyone);  // Whatever the umask.
  } else if (errno == EEXIST) {
    descriptor = open(file.c_str(), flags);
  }
  if (descriptor < 0) cannot_lock(file, std::strerror(errno));
  return descriptor;
}

/// Who has the turn, then on a second line when it began, which tells one turn from the next.
std::string read_signature(int descriptor) {
  std::array<char, 256> text{};
  return pread(descriptor, text.data(), text.size() - 1, 0) > 0 ? text.data() : "";
}

void sign(int descriptor) {
  passwd entry{};
  passwd* user = nullptr;
  std::array<char, 4096> room{};
  getpwuid_r(getuid(), &entry, room.data(), room.size(), &user);
  const std::string text = fmt::format("process {} of user {}\n{}\n", getpid(),
                                       user != nullptr ? user->pw_name : std::to_string(getuid()),
                                       TurnClock::now().time_since_epoch().count());
  // On a full disk the turn is still ours; those who wait only cannot name us.
  [[maybe_unused]] const ssize_t written = pwrite(descriptor, text.c_str(), text.size() + 1, 0);
}

/// Signing must not overwrite a file that has another purpose.
void require_lock_file(int descriptor, const std::filesystem::path& file) {
  struct stat status{};
  const bool plain =
      fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1;
  if (!plain ||
      (status.st_size > 0 && !support::starts_with(read_signature(descriptor), "process "))) {
    cannot_lock(file, "it is not a lock file");
  }
}

void wait_for_turn(int descriptor, const std::filesystem::path& file,
                   std::chrono::milliseconds patience) {
  std::string holder;
  TurnClock::time_point since = TurnClock::now();
  while (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) cannot_lock(file, std::strerror(errno));
    if (const std::string signature = read_signature(descriptor); signature != holder) {
      holder = signature;
      since = TurnClock::now();
    } else if (TurnClock::now() - since > patience) {
      throw support::Unavailable(fmt::format(
          "{} has kept the GPU's lock, {}, for over {:g} s: it may be stopped or stuck; have it "
          "resumed or ended, or use BACKEND=sim",
          holder.empty() ? "some process" : support::printable(holder.substr(0, holder.find('\n'))),
          support::printable(file.string()), std::chrono::duration<double>(patience).count()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace

std::filesystem::path gpu_lock_path() {
  const char* const chosen = std::getenv("STREAMS_GPU_LOCK");
  return chosen != nullptr && *chosen != 0 ? chosen : "/tmp/streams-grade-gpu.lock";
}

GpuTurn::GpuTurn(const std::filesystem::path& lock_file, std::chrono::milliseconds patience)
    : descriptor_(open_lock(lock_file)) {
  try {
    require_lock_file(descriptor_, lock_file);
    wait_for_turn(descriptor_, lock_file, patience);
    sign(descriptor_);
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

GpuTurn::~GpuTurn() {
  flock(descriptor_, LOCK_UN);  // A child that another thread has just forked shares the file.
  close(descriptor_);
}

}  // namespace streams::grade
