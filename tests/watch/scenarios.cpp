/// @file
/// Programs for the mock, each with a twin: `watch_scenarios NAME faulty|fixed`. One that finds
/// its own data or signals disturbed says so, and exits with 9.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <thread>

#include "mock.hpp"

namespace {

using streams::record::watch::Launch;
using streams::record::watch::TouchKind;

void require(bool holds, const char* what) {
  if (holds) return;
  std::printf("disturbed: %s\n", what);
  std::exit(9);
}

CUstream stream() {
  CUstream made = nullptr;
  cuStreamCreateWithPriority(&made, CU_STREAM_NON_BLOCKING, 0);
  return made;
}

CUdeviceptr unwritten(std::size_t bytes) {
  CUdeviceptr address = 0;
  cuMemAlloc(&address, bytes);
  return address;
}

CUdeviceptr on_device(std::size_t bytes) {
  const CUdeviceptr address = unwritten(bytes);
  cuMemsetD32Async(address, 0, bytes / 4, nullptr);
  cuStreamSynchronize(nullptr);
  return address;
}

int* pinned(std::size_t bytes) {
  void* address = nullptr;
  cuMemHostAlloc(&address, bytes, 0);
  return static_cast<int*>(address);
}

CUdeviceptr address_of(const volatile void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

/// Launches a kernel that touches `count` ints from `first` on, `step` ints apart.
void touch(CUstream in, CUdeviceptr data, TouchKind kind, int first, int count = 1, int step = 1) {
  static CUfunc_st kernel{"_Z5touchPi"};
  kernel.body = [=](const Launch& launch, CUdeviceptr base) {
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i)
      launch.mark(base + (4 * (first + (i * step))), 4, kind);
  };
  void* arguments[] = {&data};
  cuLaunchKernel(&kernel, 1, 1, 1, 1, 1, 1, 0, in, arguments, nullptr);
}

/// A pinned buffer with a download under way, unless `is_awaited`.
int* downloaded(std::size_t bytes, bool is_awaited, std::size_t of_bytes = 0) {
  int* const host = pinned(std::max(bytes, of_bytes));
  CUstream own = stream();
  cuMemcpyDtoHAsync(host, on_device(bytes), bytes, own);
  if (is_awaited) cuStreamSynchronize(own);
  return host;
}

void use(int value) { std::printf("%d\n", value); }

void interleaved(bool fixed) {
  const CUdeviceptr data = on_device(1 << 20);
  touch(stream(), data, TouchKind::Write, 0, 50'000, 2);
  touch(stream(), data, TouchKind::Write, fixed ? 1 : 99'998, 50'000, 2);
}

void atomics(bool fixed) {
  const CUdeviceptr data = on_device(4);
  touch(stream(), data, TouchKind::Update, 0);
  touch(stream(), data, fixed ? TouchKind::Update : TouchKind::Write, 0);
}

/// The second thread starts its work late, and in the twin it also waits for an atomic flag.
void two_threads(bool fixed) {
  const CUdeviceptr data = on_device(4);
  std::atomic<int> stage{0};
  std::thread first([&] {
    CUstream own = stream();
    cuMemsetD32Async(data, 1, 1, own);
    stage = 1;
    cuStreamSynchronize(own);
    stage = 2;
  });
  CUstream own = stream();
  while (stage < (fixed ? 2 : 1)) std::this_thread::yield();
  usleep(1000);
  cuMemsetD32Async(data, 2, 1, own);
  first.join();
}

void early_read(bool fixed) { use(*downloaded(4, fixed)); }

void neighbour_in_page(bool fixed) {
  int* const host = downloaded(64, false, 128);
  for (volatile int* each = host + 31; each >= host + (fixed ? 16 : 15); --each) *each = 1;
}

void wide_store(bool fixed) {
  int* const host = pinned(4096);
  cuMemcpyHtoDAsync(on_device(4), host + (fixed ? 4 : 3), 4, stream());
  using Four = int __attribute__((vector_size(16)));
  *reinterpret_cast<volatile Four*>(host) = Four{1, 2, 3, 4};
}

void large_refill(bool fixed) {
  constexpr std::size_t bytes = 1 << 20;
  int* const host = pinned(bytes);
  CUstream first = stream();
  CUstream second = stream();
  CUevent done = nullptr;
  cuEventCreate(&done, 0);
  cuMemcpyHtoDAsync(on_device(bytes), host, bytes, first);
  cuEventRecord(done, first);
  if (fixed) cuStreamWaitEvent(second, done, 0);
  cuStreamSynchronize(second);
  std::memset(host, 7, bytes);
  require(std::count(host, host + (bytes / 4), 0x07070707) == bytes / 4, "a fill");
}

void managed(bool fixed) {
  CUdeviceptr data = 0;
  cuMemAllocManaged(&data, 4096, 0);
  touch(stream(), data, TouchKind::Write, 1);
  use(reinterpret_cast<int*>(data)[fixed ? 0 : 1]);
}

void flag(bool fixed) {
  volatile int* const shared = pinned(12);
  touch(stream(), address_of(shared), TouchKind::Write, 0, 2);
  auto* const devices = static_cast<volatile int*>(mock::as_device_sees(const_cast<int*>(shared)));
  std::thread device([&] {
    usleep(50'000);
    devices[1] = 1;
  });
  while (fixed && shared[1] == 0 && shared[2] == 0) continue;
  use(shared[0]);
  device.join();
}

void host_function(bool fixed) {
  int* const host = pinned(4);
  CUstream own = stream();
  cuMemcpyDtoHAsync(host, on_device(4), 4, own);
  cuLaunchHostFunc(fixed ? own : stream(), [](void* data) { use(*static_cast<int*>(data)); }, host);
}

void filled_source(bool fixed) {
  static int pageable[256];
  int* const host = fixed ? pinned(sizeof pageable) : pageable;
  const CUdeviceptr data = on_device(sizeof pageable);
  CUstream own = stream();
  cuLaunchHostFunc(own, [](void* buffer) { std::fill_n(static_cast<int*>(buffer), 256, 7); }, host);
  cuMemcpyHtoDAsync(data, host, sizeof pageable, own);
}

void system_calls(bool fixed) {
  constexpr std::size_t bytes = 1 << 16;
  int* const host = downloaded(4, false, 2 * bytes);
  int* const beside = fixed ? host + 1 : host;
  const int zeros = open("/dev/zero", O_RDONLY);
  std::FILE* const file = std::tmpfile();
  const iovec parts[] = {{host + 2000, 4}, {host + 1, 4}};
  require(read(zeros, beside, bytes) == bytes, "read");
  require(readv(zeros, parts, 2) == 8, "readv");
  require(pwrite(fileno(file), host + 1, bytes, 0) == bytes, "pwrite");
  require(std::fread(host + 1, 4, bytes / 4, file) == bytes / 4, "fread");
  require(std::fwrite(host + 1, 1, bytes, file) == bytes, "fwrite");
  require(read(-1, host, 4) == -1 && errno == EBADF, "errno");
  std::fclose(file);
}

sigjmp_buf recovery;
volatile int* read_by_handler = nullptr;

void own_handlers(bool fixed) {
  int* const host = downloaded(4, false, 8);
  struct sigaction action{};
  sigfillset(&action.sa_mask);
  action.sa_handler = [](int) { siglongjmp(recovery, 1); };
  sigaction(SIGSEGV, &action, nullptr);
  std::signal(SIGTRAP, action.sa_handler);
  struct sigaction seen{};
  sigaction(SIGSEGV, nullptr, &seen);
  require(seen.sa_handler == action.sa_handler, "asking for the handler");

  read_by_handler = fixed ? host + 1 : host;
  action.sa_handler = [](int) { static_cast<void>(*read_by_handler); };
  sigaction(SIGUSR1, &action, nullptr);
  require(sigsetjmp(recovery, 1) == 0 && raise(SIGUSR1) == 0, "a fault of the watcher's");
  auto* const forbidden =
      static_cast<volatile int*>(mmap(nullptr, 4, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (sigsetjmp(recovery, 1) == 0) require(*forbidden != 0, "the program's own fault");
  if (sigsetjmp(recovery, 1) == 0) require(raise(SIGTRAP) != 0, "the program's own trap");
}

void blocked_signals(bool fixed) {
  int* const host = downloaded(4, false, 8);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::thread([&] { use(host[fixed ? 1 : 0]); }).join();
}

void crash(bool fixed) {
  interleaved(fixed);
  downloaded(4, false);
  if (!fixed)
    *static_cast<volatile int*>(mmap(nullptr, 4, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) =
        1;
}

void never_written(bool fixed) {
  const CUdeviceptr in = fixed ? on_device(64) : unwritten(64);
  const CUdeviceptr out = unwritten(64);
  static CUfunc_st kernel{"_Z4copyPi", [=](const Launch& launch, CUdeviceptr from) {
                            launch.mark(from, 16, TouchKind::Read);
                            launch.mark(out, 16, TouchKind::Write);
                            launch.mark(out, 16, TouchKind::Read);
                          }};
  void* arguments[] = {const_cast<CUdeviceptr*>(&in)};
  cuLaunchKernel(&kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  cuMemcpyDtoHAsync(pinned(16), out, 16, nullptr);
}

void overrun(bool fixed) { touch(nullptr, on_device(40), TouchKind::Write, 0, fixed ? 10 : 11); }

/// More pages than the mock's table holds, beside another stream unless `fixed`.
void too_large(bool fixed) {
  touch(nullptr, unwritten(64 << 20), TouchKind::Write, 0, 4096, 4096);
  touch(fixed ? nullptr : stream(), unwritten(4), TouchKind::Write, 0);
}

/// So many kernels in one stream that they are no longer watched.
void long_streak(bool is_awaited) {
  const CUdeviceptr data = on_device(4);
  for (int i = 0; i < 1100; ++i) touch(nullptr, data, TouchKind::Write, 0);
  if (is_awaited) cuStreamSynchronize(nullptr);
}

void race_after_streak(bool fixed) {
  long_streak(true);
  atomics(fixed);
}

void work_beside_streak(bool fixed) {
  const CUdeviceptr other = on_device(4);
  long_streak(fixed);
  touch(stream(), other, TouchKind::Write, 0);
}

/// Like cuDNN's, the kernels are handed a pinned flag that they do not set, and that the host
/// clears while another in its page is in use.
void flag_in_streak(bool fixed) {
  touch(nullptr, address_of(pinned(4)), TouchKind::Write, 0, 0);
  int* const flag = pinned(4);
  *flag = 0;
  for (int i = 0; i < 1100; ++i) touch(nullptr, address_of(flag), TouchKind::Write, 0, 0);
  if (fixed) cuStreamSynchronize(nullptr);
  use(*flag);
}

void used_flag_in_streak(bool fixed) {
  int* const flags = pinned(12);
  for (int i = 0; i < 1100; ++i)
    touch(nullptr, address_of(flags), TouchKind::Write, 0, i == 0 ? 1 : 0);
  touch(nullptr, address_of(flags), TouchKind::Write, 1);
  use(flags[fixed ? 2 : 1]);
}

/// Like cuDNN, it clears a buffer in a stream that nothing waits for.
void clearing_beside_streak(bool fixed) {
  const std::array<CUdeviceptr, 3> blocks{unwritten(4), unwritten(4), unwritten(4)};
  const CUdeviceptr state = blocks[1];
  cuMemsetD32Async(state, 0, 1, stream());
  const auto [low, high] = std::minmax(blocks[0], blocks[2]);
  touch(nullptr, low, TouchKind::Write, 0, 2,
        static_cast<int>((high - low) / 4));  // On both sides.
  long_streak(false);
  if (!fixed) touch(nullptr, state, TouchKind::Read, 0);
}

/// One kernel writes a word and then a flag, and another uses the flag and then reads the word.
void signal_between(TouchKind raises, TouchKind awaits) {
  const CUdeviceptr data = on_device(8);
  const auto step = [&](TouchKind on_flag, TouchKind on_word) {
    static CUfunc_st kernel{"_Z4stepPi"};
    kernel.body = [=](const Launch& launch, CUdeviceptr base) {
      if (on_flag != TouchKind::NoTouch) launch.mark(base, 4, on_flag);
      launch.mark(base + 4, 4, on_word);
    };
    void* arguments[] = {const_cast<CUdeviceptr*>(&data)};
    cuLaunchKernel(&kernel, 1, 1, 1, 1, 1, 1, 0, stream(), arguments, nullptr);
  };
  step(raises, TouchKind::Write);
  step(awaits, TouchKind::Read);
}

void signal_by_load(bool fixed) {
  signal_between(TouchKind::Store, fixed ? TouchKind::Look : TouchKind::NoTouch);
}

void signal_by_update(bool /*fixed*/) { signal_between(TouchKind::Update, TouchKind::Update); }

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(bool)> scenarios{
      {"interleaved", interleaved},
      {"atomics", atomics},
      {"early_read", early_read},
      {"neighbour_in_page", neighbour_in_page},
      {"wide_store", wide_store},
      {"large_refill", large_refill},
      {"managed", managed},
      {"flag", flag},
      {"host_function", host_function},
      {"filled_source", filled_source},
      {"two_threads", two_threads},
      {"race_after_streak", race_after_streak},
      {"work_beside_streak", work_beside_streak},
      {"flag_in_streak", flag_in_streak},
      {"used_flag_in_streak", used_flag_in_streak},
      {"clearing_beside_streak", clearing_beside_streak},
      {"signal_by_load", signal_by_load},
      {"signal_by_update", signal_by_update},
      {"system_calls", system_calls},
      {"own_handlers", own_handlers},
      {"blocked_signals", blocked_signals},
      {"crash", crash},
      {"never_written", never_written},
      {"overrun", overrun},
      {"too_large", too_large}};
  if (argc != 3) return 2;
  cuInit(0);
  scenarios.at(argv[1])(std::strcmp(argv[2], "fixed") == 0);
  mock::join_host_function();
  return 0;
}
