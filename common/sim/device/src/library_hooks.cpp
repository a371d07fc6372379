/// @file
/// Library functions that use a program's buffer, and were compiled without hooks. The program's
/// own definitions come first, so the C++ library's calls arrive here too: that is how the bytes of
/// `std::string` and of streams are seen. Each is weak, since programs may define these names.

#include <sys/uio.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <istream>

#include "access_sites.hpp"
#include "format_strings.hpp"
#include "sim/launch.hpp"
#include "system.hpp"

namespace streams::sim::executor {
namespace {

std::size_t length_of(const char* text) { return STREAMS_SYSTEM(strlen)(text); }

/// How much of a text a function with a limit reads, its end included.
std::size_t text_bytes(const char* text, std::size_t most = SIZE_MAX) {
  return most == SIZE_MAX ? length_of(text) + 1 : std::min(most, strnlen(text, most) + 1);
}

std::size_t compared_bytes(const char* a, const char* b, std::size_t most) {
  std::size_t same = 0;
  while (same < most && a[same] == b[same] && a[same] != '\0') ++same;
  return std::min(most, same + 1);
}

std::size_t count_of(ssize_t result) { return result > 0 ? result : 0; }

/// The program's code reads the guard of a local static as an atomic, and the library sets it.
void note_guard(const void* guard, Mode mode, const void* caller) {
  if (current_sites != &host_sites || !is_in_programs_code()) return;
  flush_host_accesses();
  host_shared_access({reinterpret_cast<std::uintptr_t>(guard), 1}, mode, false, caller);
}

}  // namespace

#define STREAMS_CALLER __builtin_return_address(0)
#define STREAMS_READS(buffer, bytes) note_host_buffer(buffer, bytes, Mode::Read, STREAMS_CALLER)
#define STREAMS_WRITES(buffer, bytes) note_host_buffer(buffer, bytes, Mode::Write, STREAMS_CALLER)

/// Defines the function with the symbol `name`. `before` and `after` note its accesses; what
/// depends on its `result` belongs in the second.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a function.
#define STREAMS_WATCH(Result, name, parameters, arguments, before, after) \
  [[gnu::weak]] Result watched_##name parameters __asm__(#name);          \
  Result watched_##name parameters {                                      \
    before;                                                               \
    Result result = system_function<&watched_##name>(#name) arguments;    \
    after;                                                                \
    return result;                                                        \
  }

/// Defines a function of the printf or scanf family, and its form with a `va_list`.
#define STREAMS_WATCH_FORMAT(name, list_name, note, parameters, arguments, after)        \
  [[gnu::weak]] int watched_##list_name(STREAMS_LIST parameters,                         \
                                        va_list list) __asm__(#list_name);               \
  [[gnu::weak]] int watched_##name(STREAMS_LIST parameters, ...) __asm__(#name);         \
  int watched_##list_name(STREAMS_LIST parameters, va_list list) {                       \
    note(format, list, STREAMS_CALLER);                                                  \
    const int result =                                                                   \
        system_function<&watched_##list_name>(#list_name)(STREAMS_LIST arguments, list); \
    after;                                                                               \
    return result;                                                                       \
  }                                                                                      \
  int watched_##name(STREAMS_LIST parameters, ...) {                                     \
    va_list list;                                                                        \
    va_start(list, format);                                                              \
    const int result = watched_##list_name(STREAMS_LIST arguments, list);                \
    va_end(list);                                                                        \
    return result;                                                                       \
  }
#define STREAMS_LIST(...) __VA_ARGS__

/// `std::istream`'s `>>` into a number.
#define STREAMS_WATCH_INPUT(name, Number)                                                \
  STREAMS_WATCH(std::istream&, name, (std::istream & stream, Number & to), (stream, to), \
                STREAMS_WRITES(&to, sizeof to), )
// NOLINTEND(bugprone-macro-parentheses)

using std::FILE;
using std::size_t;
using Text = const char*;
using Bytes = const void*;

// clang-format off
STREAMS_WATCH(void*, memcpy, (void* to, Bytes from, size_t n), (to, from, n),
              (STREAMS_READS(from, n), STREAMS_WRITES(to, n)), )
STREAMS_WATCH(void*, memmove, (void* to, Bytes from, size_t n), (to, from, n),
              (STREAMS_READS(from, n), STREAMS_WRITES(to, n)), )
STREAMS_WATCH(void*, memset, (void* to, int value, size_t n), (to, value, n), STREAMS_WRITES(to, n), )
STREAMS_WATCH(int, memcmp, (Bytes a, Bytes b, size_t n), (a, b, n),
              (STREAMS_READS(a, n), STREAMS_READS(b, n)), )
STREAMS_WATCH(Text, memchr, (Text in, int byte, size_t n), (in, byte, n), ,
              STREAMS_READS(in, result != nullptr ? result - in + 1 : n))
STREAMS_WATCH(size_t, strlen, (Text text), (text), , STREAMS_READS(text, result + 1))
STREAMS_WATCH(char*, strdup, (Text text), (text), STREAMS_READS(text, text_bytes(text)), )
STREAMS_WATCH(char*, strcpy, (char* to, Text from), (to, from),
              (STREAMS_READS(from, text_bytes(from)), STREAMS_WRITES(to, text_bytes(from))), )
STREAMS_WATCH(char*, strncpy, (char* to, Text from, size_t n), (to, from, n),
              (STREAMS_READS(from, text_bytes(from, n)), STREAMS_WRITES(to, n)), )
STREAMS_WATCH(char*, strcat, (char* to, Text from), (to, from),
              (STREAMS_READS(from, text_bytes(from)), STREAMS_WRITES(to + length_of(to), text_bytes(from))), )
STREAMS_WATCH(int, strcmp, (Text a, Text b), (a, b),
              (STREAMS_READS(a, compared_bytes(a, b, SIZE_MAX)), STREAMS_READS(b, compared_bytes(a, b, SIZE_MAX))), )
STREAMS_WATCH(int, strncmp, (Text a, Text b, size_t n), (a, b, n),
              (STREAMS_READS(a, compared_bytes(a, b, n)), STREAMS_READS(b, compared_bytes(a, b, n))), )
STREAMS_WATCH(Text, strchr, (Text in, int letter), (in, letter), ,
              STREAMS_READS(in, result != nullptr ? result - in + 1 : text_bytes(in)))
STREAMS_WATCH(Text, strstr, (Text in, Text part), (in, part), ,
              STREAMS_READS(in, result != nullptr ? result - in + length_of(part) : text_bytes(in)))
STREAMS_WATCH(int, atoi, (Text text), (text), STREAMS_READS(text, 1), )
STREAMS_WATCH(long, atol, (Text text), (text), STREAMS_READS(text, 1), )
STREAMS_WATCH(double, atof, (Text text), (text), STREAMS_READS(text, 1), )
STREAMS_WATCH(double, strtod, (Text text, char** end), (text, end), STREAMS_READS(text, 1), )
STREAMS_WATCH(float, strtof, (Text text, char** end), (text, end), STREAMS_READS(text, 1), )
#if __GLIBC_PREREQ(2, 38)
STREAMS_WATCH(long, __isoc23_strtol, (Text text, char** end, int base), (text, end, base), STREAMS_READS(text, 1), )
#else
STREAMS_WATCH(long, strtol, (Text text, char** end, int base), (text, end, base), STREAMS_READS(text, 1), )
#endif

STREAMS_WATCH(int, puts, (Text text), (text), STREAMS_READS(text, text_bytes(text)), )
STREAMS_WATCH(int, fputs, (Text text, FILE* file), (text, file), STREAMS_READS(text, text_bytes(text)), )
STREAMS_WATCH(char*, fgets, (char* to, int n, FILE* file), (to, n, file), ,
              STREAMS_WRITES(to, result != nullptr ? text_bytes(to) : 0))
STREAMS_WATCH(size_t, fread, (void* to, size_t size, size_t n, FILE* file), (to, size, n, file), ,
              STREAMS_WRITES(to, size * result))
STREAMS_WATCH(size_t, fwrite, (Bytes from, size_t size, size_t n, FILE* file), (from, size, n, file),
              STREAMS_READS(from, size * n), )
STREAMS_WATCH(ssize_t, read, (int file, void* to, size_t n), (file, to, n), ,
              STREAMS_WRITES(to, count_of(result)))
STREAMS_WATCH(ssize_t, pread, (int file, void* to, size_t n, off_t at), (file, to, n, at), ,
              STREAMS_WRITES(to, count_of(result)))
STREAMS_WATCH(ssize_t, recv, (int file, void* to, size_t n, int flags), (file, to, n, flags), ,
              STREAMS_WRITES(to, count_of(result)))
STREAMS_WATCH(ssize_t, write, (int file, Bytes from, size_t n), (file, from, n), STREAMS_READS(from, n), )
STREAMS_WATCH(ssize_t, pwrite, (int file, Bytes from, size_t n, off_t at), (file, from, n, at),
              STREAMS_READS(from, n), )
STREAMS_WATCH(ssize_t, send, (int file, Bytes from, size_t n, int flags), (file, from, n, flags),
              STREAMS_READS(from, n), )
STREAMS_WATCH(ssize_t, writev, (int file, const iovec* parts, int n), (file, parts, n),
              for (int i = 0; i < n; ++i) STREAMS_READS(parts[i].iov_base, parts[i].iov_len), )

STREAMS_WATCH_FORMAT(printf, vprintf, note_printed, (Text format), (format), )
STREAMS_WATCH_FORMAT(fprintf, vfprintf, note_printed, (FILE* file, Text format), (file, format), )
STREAMS_WATCH_FORMAT(sprintf, vsprintf, note_printed, (char* to, Text format), (to, format),
                     STREAMS_WRITES(to, count_of(result + 1)))
STREAMS_WATCH_FORMAT(snprintf, vsnprintf, note_printed, (char* to, size_t n, Text format), (to, n, format),
                     STREAMS_WRITES(to, std::min(n, count_of(result + 1))))
#if __GLIBC_PREREQ(2, 38)
STREAMS_WATCH_FORMAT(__isoc23_scanf, __isoc23_vscanf, note_scanned, (Text format), (format), )
STREAMS_WATCH_FORMAT(__isoc23_fscanf, __isoc23_vfscanf, note_scanned, (FILE* file, Text format), (file, format), )
STREAMS_WATCH_FORMAT(__isoc23_sscanf, __isoc23_vsscanf, note_scanned, (Text from, Text format), (from, format),
                     STREAMS_READS(from, 1))
#else
STREAMS_WATCH_FORMAT(__isoc99_scanf, __isoc99_vscanf, note_scanned, (Text format), (format), )
STREAMS_WATCH_FORMAT(__isoc99_fscanf, __isoc99_vfscanf, note_scanned, (FILE* file, Text format), (file, format), )
STREAMS_WATCH_FORMAT(__isoc99_sscanf, __isoc99_vsscanf, note_scanned, (Text from, Text format), (from, format),
                     STREAMS_READS(from, 1))
#endif

STREAMS_WATCH_INPUT(_ZNSirsERs, short)
STREAMS_WATCH_INPUT(_ZNSirsERi, int)
STREAMS_WATCH_INPUT(_ZNSi10_M_extractItEERSiRT_, unsigned short)
STREAMS_WATCH_INPUT(_ZNSi10_M_extractIjEERSiRT_, unsigned)
STREAMS_WATCH_INPUT(_ZNSi10_M_extractIlEERSiRT_, long)
STREAMS_WATCH_INPUT(_ZNSi10_M_extractImEERSiRT_, unsigned long)
STREAMS_WATCH_INPUT(_ZNSi10_M_extractIxEERSiRT_, long long)
STREAMS_WATCH_INPUT(_ZNSi10_M_extractIyEERSiRT_, unsigned long long)
STREAMS_WATCH_INPUT(_ZNSi10_M_extractIfEERSiRT_, float)
STREAMS_WATCH_INPUT(_ZNSi10_M_extractIdEERSiRT_, double)
// Short texts are copied a letter at a time, with no call that could be watched.
STREAMS_WATCH(std::ostream&, _ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l,
              (std::ostream& stream, Text from, long n), (stream, from, n), STREAMS_READS(from, count_of(n)), )
STREAMS_WATCH(std::ostream&, _ZNSo5writeEPKcl, (std::ostream& stream, Text from, long n), (stream, from, n),
              STREAMS_READS(from, count_of(n)), )
STREAMS_WATCH(std::istream&, _ZNSi4readEPcl, (std::istream& stream, char* to, long n), (stream, to, n), ,
              STREAMS_WRITES(to, count_of(stream.gcount())))
STREAMS_WATCH(int, __cxa_guard_acquire, (void* guard), (guard), , note_guard(guard, Mode::Look, STREAMS_CALLER))
// clang-format on

[[gnu::weak]] void watched_guard_release(void* guard) __asm__("__cxa_guard_release");
void watched_guard_release(void* guard) {
  note_guard(guard, Mode::Update, STREAMS_CALLER);
  system_function<&watched_guard_release>("__cxa_guard_release")(guard);
}

}  // namespace streams::sim::executor
