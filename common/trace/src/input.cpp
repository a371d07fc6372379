/// @file
/// The bytes of a trace, a block at a time.
#include "input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "decode.hpp"

namespace streams::trace {
namespace {

constexpr std::size_t block_bytes = std::size_t{256} << 10U;

[[noreturn]] void fail_to_read() {
  throw Refusal(std::string("cannot be read: ") + std::strerror(errno));
}

}  // namespace

Input::Input(Path path, std::uint64_t most_bytes)
    : most_bytes_(most_bytes), block_(block_bytes, '\0') {
  struct stat status{};
  if (::stat(path.text.c_str(), &status) != 0) fail_to_read();
  if (S_ISREG(status.st_mode)) check_size(static_cast<std::uint64_t>(status.st_size));
  descriptor_ = ::open(path.text.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail_to_read();
}

Input::Input(std::string_view text, std::uint64_t most_bytes)
    : most_bytes_(most_bytes),
      delivered_(text.size()),
      next_(text.data()),
      end_(text.data() + text.size()) {
  check_size(text.size());
}

Input::~Input() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

bool Input::refill() {
  ssize_t count = 0;
  if (descriptor_ >= 0 && !exhausted_) {
    if (delivered_ > value_ends_by_) throw Refusal("holds a value that is too long");
    do {
      count = ::read(descriptor_, block_.data(), block_.size());
    } while (count < 0 && errno == EINTR);
    if (count < 0) fail_to_read();
  }
  exhausted_ = count == 0;
  if (exhausted_) return false;
  delivered_ += static_cast<std::uint64_t>(count);
  check_size(delivered_);
  next_ = block_.data();
  end_ = next_ + count;
  return true;
}

void Input::check_size(std::uint64_t bytes) const {
  if (bytes > most_bytes_) {
    throw Refusal("is larger than the limit of " + std::to_string(most_bytes_) + " bytes");
  }
}

}  // namespace streams::trace
