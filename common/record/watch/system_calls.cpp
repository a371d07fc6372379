/// @file
/// A system call on a protected page does not fault: it fails. So these stand-ins for the C
/// library's input and output open their buffers' pages meanwhile, and note the access themselves.
#undef _FORTIFY_SOURCE  // It would define some of them as inline functions.

#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <vector>

#undef fread_unlocked
#undef fwrite_unlocked

#include "host_accesses.hpp"
#include "pages.hpp"
#include "signals.hpp"

namespace streams::record::watch {
namespace {

enum class Buffer : std::uint8_t { Filled, Sent };

/// Makes a call that moves bytes to or from `count` buffers in turn, and returns how many `unit`s.
template <typename Call>
auto lend(const iovec* buffers, std::size_t count, Buffer use, Call call, std::size_t unit = 1) {
  struct Opened {
    Stretch stretch;
    std::size_t bytes_before;
  };
  std::vector<Opened> opened;
  std::size_t bytes = 0;
  for (std::size_t i = 0; buffers != nullptr && count <= UIO_MAXIOV && i < count; ++i) {
    const Handle start = handle_of(buffers[i].iov_base);
    const Stretch stretch{start, start + buffers[i].iov_len};
    if (open_pages(stretch)) opened.push_back({stretch, bytes});
    bytes += buffers[i].iov_len;
  }
  const auto result = call();
  const int error = errno;
  const std::size_t moved = result > 0 ? static_cast<std::size_t>(result) * unit : 0;
  for (const auto& [stretch, bytes_before] : opened) {
    close_pages(stretch);
    const Handle end = stretch.begin + moved - std::min(moved, bytes_before);
    note_host_access({stretch.begin, std::min(end, stretch.end)}, use == Buffer::Filled);
  }
  errno = error;
  return result;
}

}  // namespace
}  // namespace streams::record::watch

using streams::record::watch::Buffer;
using streams::record::watch::lend;

// NOLINTBEGIN(bugprone-macro-parentheses)

/// Defines a stand-in whose `parameters` include `data`, of `bytes` bytes.
#define STREAMS_LENDS(function, use, parameters, arguments)                                 \
  STREAMS_STAND_IN ssize_t function parameters {                                            \
    const iovec buffer{const_cast<void*>(data), bytes};                                     \
    return lend(&buffer, 1, Buffer::use, [&] { return STREAMS_REAL(function) arguments; }); \
  }

/// The same, for `count` items of `size` bytes.
#define STREAMS_LENDS_ITEMS(function, use, parameters, arguments)                                 \
  STREAMS_STAND_IN size_t function parameters {                                                   \
    const iovec buffer{const_cast<void*>(data), size * count};                                    \
    return lend(&buffer, 1, Buffer::use, [&] { return STREAMS_REAL(function) arguments; }, size); \
  }

/// The same, for `count` `buffers`.
#define STREAMS_LENDS_LIST(function, use, parameters, arguments)                                \
  STREAMS_STAND_IN ssize_t function parameters {                                                \
    return lend(buffers, count, Buffer::use, [&] { return STREAMS_REAL(function) arguments; }); \
  }

// clang-format off
STREAMS_LENDS(read, Filled, (int file, void* data, size_t bytes), (file, data, bytes))
STREAMS_LENDS(pread, Filled, (int file, void* data, size_t bytes, off_t at),
    (file, data, bytes, at))
STREAMS_LENDS(pread64, Filled, (int file, void* data, size_t bytes, off64_t at),
    (file, data, bytes, at))
STREAMS_LENDS(__read_chk, Filled, (int file, void* data, size_t bytes, size_t room),
    (file, data, bytes, room))
STREAMS_LENDS(__pread_chk, Filled, (int file, void* data, size_t bytes, off_t at, size_t room),
    (file, data, bytes, at, room))
STREAMS_LENDS(__pread64_chk, Filled, (int file, void* data, size_t bytes, off64_t at, size_t room),
    (file, data, bytes, at, room))
STREAMS_LENDS(recv, Filled, (int file, void* data, size_t bytes, int flags),
    (file, data, bytes, flags))
STREAMS_LENDS(__recv_chk, Filled, (int file, void* data, size_t bytes, size_t room, int flags),
    (file, data, bytes, room, flags))
STREAMS_LENDS(recvfrom, Filled,
    (int file, void* data, size_t bytes, int flags, sockaddr* from, socklen_t* length),
    (file, data, bytes, flags, from, length))
STREAMS_LENDS(getrandom, Filled, (void* data, size_t bytes, unsigned flags), (data, bytes, flags))
STREAMS_LENDS(write, Sent, (int file, const void* data, size_t bytes), (file, data, bytes))
STREAMS_LENDS(pwrite, Sent, (int file, const void* data, size_t bytes, off_t at),
    (file, data, bytes, at))
STREAMS_LENDS(pwrite64, Sent, (int file, const void* data, size_t bytes, off64_t at),
    (file, data, bytes, at))
STREAMS_LENDS(send, Sent, (int file, const void* data, size_t bytes, int flags),
    (file, data, bytes, flags))
STREAMS_LENDS(sendto, Sent,
    (int file, const void* data, size_t bytes, int flags, const sockaddr* to, socklen_t length),
    (file, data, bytes, flags, to, length))
STREAMS_LENDS_ITEMS(fread, Filled, (void* data, size_t size, size_t count, FILE* file),
    (data, size, count, file))
STREAMS_LENDS_ITEMS(fread_unlocked, Filled, (void* data, size_t size, size_t count, FILE* file),
    (data, size, count, file))
STREAMS_LENDS_ITEMS(__fread_chk, Filled,
    (void* data, size_t room, size_t size, size_t count, FILE* file),
    (data, room, size, count, file))
STREAMS_LENDS_ITEMS(fwrite, Sent, (const void* data, size_t size, size_t count, FILE* file),
    (data, size, count, file))
STREAMS_LENDS_ITEMS(fwrite_unlocked, Sent,
    (const void* data, size_t size, size_t count, FILE* file),
    (data, size, count, file))
STREAMS_LENDS_LIST(readv, Filled, (int file, const iovec* buffers, int count),
    (file, buffers, count))
STREAMS_LENDS_LIST(preadv, Filled, (int file, const iovec* buffers, int count, off_t at),
    (file, buffers, count, at))
STREAMS_LENDS_LIST(preadv64, Filled, (int file, const iovec* buffers, int count, off64_t at),
    (file, buffers, count, at))
STREAMS_LENDS_LIST(preadv64v2, Filled,
    (int file, const iovec* buffers, int count, off64_t at, int flags),
    (file, buffers, count, at, flags))
STREAMS_LENDS_LIST(writev, Sent, (int file, const iovec* buffers, int count),
    (file, buffers, count))
STREAMS_LENDS_LIST(pwritev, Sent, (int file, const iovec* buffers, int count, off_t at),
    (file, buffers, count, at))
STREAMS_LENDS_LIST(pwritev64, Sent, (int file, const iovec* buffers, int count, off64_t at),
    (file, buffers, count, at))
STREAMS_LENDS_LIST(pwritev64v2, Sent,
    (int file, const iovec* buffers, int count, off64_t at, int flags),
    (file, buffers, count, at, flags))
// clang-format on

STREAMS_STAND_IN ssize_t recvmsg(int file, msghdr* message, int flags) {
  return lend(message->msg_iov, message->msg_iovlen, Buffer::Filled,
              [&] { return STREAMS_REAL(recvmsg)(file, message, flags); });
}

STREAMS_STAND_IN ssize_t sendmsg(int file, const msghdr* message, int flags) {
  return lend(message->msg_iov, message->msg_iovlen, Buffer::Sent,
              [&] { return STREAMS_REAL(sendmsg)(file, message, flags); });
}

// NOLINTEND(bugprone-macro-parentheses)
