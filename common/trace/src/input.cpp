/// @file
/// Reads through zlib, which passes on unchanged what is not gzip data.
#include "trace/input.hpp"

#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "trace/refusal.hpp"

namespace streams::trace {
namespace {

[[noreturn]] void fail_to_read() {
  throw Refusal(std::string("cannot be read: ") + std::strerror(errno));
}

}  // namespace

Input::Input(Path path, std::uint64_t most_bytes) : most_bytes_(most_bytes) {
  struct stat status{};
  if (::stat(path.text.c_str(), &status) != 0) fail_to_read();
  if (S_ISREG(status.st_mode)) stored_size_ = static_cast<std::uint64_t>(status.st_size);
  check_size(stored_size_);
  file_ = {gzopen(path.text.c_str(), "rbe"), gzclose};
  if (!file_) fail_to_read();
}

Input::Input(std::string_view text, std::uint64_t most_bytes)
    : text_(text), most_bytes_(most_bytes), stored_size_(text.size()) {
  check_size(stored_size_);
}

std::size_t Input::read(char* to, std::size_t size) {
  const std::size_t count =
      file_ ? gzfread(to, 1, size, file_.get()) : text_.copy(to, size, position_);
  position_ += count;
  if (!file_) return count;
  check_unpacking();
  check_size(position_);
  return count;
}

std::uint64_t Input::expected_size() const {
  if (!file_ || stored_size_ == 0 || gzdirect(file_.get()) != 0) return stored_size_;
  const auto unpacked_so_far = static_cast<double>(std::max<z_off_t>(1, gzoffset(file_.get())));
  const double expected =
      static_cast<double>(position_) * static_cast<double>(stored_size_) / unpacked_so_far;
  return static_cast<std::uint64_t>(std::min(expected, static_cast<double>(most_bytes_)));
}

void Input::check_size(std::uint64_t bytes) const {
  if (bytes > most_bytes_) {
    throw Refusal("is larger than the limit of " + std::to_string(most_bytes_) + " bytes");
  }
}

void Input::check_unpacking() {
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_BUF_ERROR) throw Refusal("is truncated: its gzip data ends early");
  if (error == Z_ERRNO) fail_to_read();
  if (error != Z_OK) throw Refusal("is damaged: its gzip data cannot be unpacked");
}

}  // namespace streams::trace
