/// @file
/// Taking turns on the GPU through a lock file.
#include "grade/gpu_turn.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

namespace streams::grade {
namespace {

class GpuTurns : public testing::Test {
 protected:
  /// Why no turn could be had; empty if one could.
  static std::string refusal(const std::filesystem::path& lock_file) {
    try {
      const GpuTurn turn(lock_file, std::chrono::milliseconds(30));
      return "";
    } catch (const support::Unavailable& error) {
      return error.what();
    }
  }

  support::TemporaryFolder folder;
  std::filesystem::path file = folder.path() / "gpu.lock";
};

TEST_F(GpuTurns, NeverOverlap) {
  std::atomic<int> inside{0};
  std::vector<std::thread> graders(4);
  for (std::thread& grader : graders) {
    grader = std::thread([&] {
      const GpuTurn turn(file, std::chrono::minutes(1));
      EXPECT_EQ(++inside, 1);
      std::this_thread::sleep_for(std::chrono::milliseconds(15));
      --inside;
    });
  }
  for (std::thread& grader : graders) grader.join();
}

TEST_F(GpuTurns, NameAStoppedHolderAndGoOnWhenItDies) {
  const pid_t holder = fork();
  ASSERT_GE(holder, 0);
  if (holder == 0) {
    const GpuTurn turn(file, std::chrono::minutes(1));
    std::raise(SIGSTOP);
    _exit(0);
  }
  waitpid(holder, nullptr, WUNTRACED);
  EXPECT_THAT(refusal(file), testing::StartsWith("process " + std::to_string(holder) + " of user"));
  kill(holder, SIGKILL);
  waitpid(holder, nullptr, 0);
  EXPECT_EQ(refusal(file), "");
}

TEST_F(GpuTurns, AreOpenToOtherUsersWhateverTheUmask) {
  const mode_t before = umask(0077);
  EXPECT_EQ(refusal(file), "");
  umask(before);
  EXPECT_EQ(status(file).permissions(), static_cast<std::filesystem::perms>(0666));
}

TEST_F(GpuTurns, LeaveOtherFilesAlone) {
  const std::filesystem::path thesis = folder.path() / "thesis.txt";
  support::write_file(thesis, "years of work");
  create_symlink(thesis, file);
  for (const auto& wrong : {thesis, file, folder.path(), folder.path() / "missing" / "gpu.lock"}) {
    EXPECT_THAT(refusal(wrong), testing::HasSubstr("set STREAMS_GPU_LOCK"));
  }
  EXPECT_EQ(support::read_file(thesis), "years of work");
}

}  // namespace
}  // namespace streams::grade
