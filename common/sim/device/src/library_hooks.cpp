/// @file
/// Library functions that use a program's buffer, and were compiled without hooks. The linker's
/// `--wrap` sends the program's calls here; common/sim/CMakeLists.txt lists the names.

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <istream>
#include <ostream>

#include "access_sites.hpp"

namespace streams::sim::executor {
namespace {

template <Mode How, typename Count>
void note_buffer(const void* buffer, Count count, const void* caller) {
  const auto address = reinterpret_cast<std::uintptr_t>(buffer);
  const auto bytes = static_cast<std::size_t>(count);
  const bool is_host = current_sites->grid_observer == nullptr && !host_sites.is_muted;
  if (is_host && count > 0 && is_watched_on_host(address, bytes)) {
    host_access(address, bytes, How, caller);
  }
}

}  // namespace

#define STREAMS_READS(buffer, bytes) \
  note_buffer<Mode::Read>(buffer, bytes, __builtin_return_address(0))
#define STREAMS_WRITES(buffer, bytes) \
  note_buffer<Mode::Write>(buffer, bytes, __builtin_return_address(0))

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names.
extern "C" {

decltype(::strlen) __real_strlen;
decltype(::strcpy) __real_strcpy;
decltype(::strcmp) __real_strcmp;
decltype(::puts) __real_puts;
decltype(::fputs) __real_fputs;
decltype(::fread) __real_fread;
decltype(::fwrite) __real_fwrite;
decltype(::read) __real_read;
decltype(::write) __real_write;
std::istream& __real__ZNSi4readEPcl(std::istream&, char*, std::streamsize);
std::ostream& __real__ZNSo5writeEPKcl(std::ostream&, const char*, std::streamsize);

std::size_t __wrap_strlen(const char* text) {
  const std::size_t length = __real_strlen(text);
  STREAMS_READS(text, length + 1);
  return length;
}

char* __wrap_strcpy(char* to, const char* from) {
  const std::size_t bytes = __real_strlen(from) + 1;
  STREAMS_READS(from, bytes);
  STREAMS_WRITES(to, bytes);
  return __real_strcpy(to, from);
}

int __wrap_strcmp(const char* a, const char* b) {
  std::size_t same = 0;
  while (a[same] == b[same] && a[same] != '\0') ++same;
  STREAMS_READS(a, same + 1);
  STREAMS_READS(b, same + 1);
  return __real_strcmp(a, b);
}

int __wrap_puts(const char* text) {
  STREAMS_READS(text, __real_strlen(text) + 1);
  return __real_puts(text);
}

int __wrap_fputs(const char* text, std::FILE* file) {
  STREAMS_READS(text, __real_strlen(text) + 1);
  return __real_fputs(text, file);
}

// Input may fill less than was asked for, so it is noted afterwards.
std::size_t __wrap_fread(void* to, std::size_t size, std::size_t count, std::FILE* file) {
  const std::size_t items = __real_fread(to, size, count, file);
  STREAMS_WRITES(to, size * items);
  return items;
}

std::size_t __wrap_fwrite(const void* from, std::size_t size, std::size_t count, std::FILE* file) {
  STREAMS_READS(from, size * count);
  return __real_fwrite(from, size, count, file);
}

ssize_t __wrap_read(int file, void* to, std::size_t most) {
  const ssize_t bytes = __real_read(file, to, most);
  STREAMS_WRITES(to, bytes);
  return bytes;
}

ssize_t __wrap_write(int file, const void* from, std::size_t bytes) {
  STREAMS_READS(from, bytes);
  return __real_write(file, from, bytes);
}

// std::istream::read
std::istream& __wrap__ZNSi4readEPcl(std::istream& stream, char* to, std::streamsize most) {
  __real__ZNSi4readEPcl(stream, to, most);
  STREAMS_WRITES(to, stream.gcount());
  return stream;
}

// std::ostream::write
std::ostream& __wrap__ZNSo5writeEPKcl(std::ostream& stream, const char* from,
                                      std::streamsize bytes) {
  STREAMS_READS(from, bytes);
  return __real__ZNSo5writeEPKcl(stream, from, bytes);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

#undef STREAMS_READS
#undef STREAMS_WRITES

}  // namespace streams::sim::executor
