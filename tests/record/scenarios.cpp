/// @file
/// Small CUDA programs for the mock driver, chosen by the first argument. It is built with line
/// information, and a line that a test looks for ends in a `// mark:` comment.
#include <nvtx3/nvToolsExt.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>
#include <thread>

#include "mock/mock.hpp"

namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// `add(const float* in, float* out, unsigned long count)`
CUfunc_st add{"_Z3addPKfPfm", {8, 8, 8}};
CUfunc_st idle{"_Z4idlev", {}, 1000};

CUdeviceptr device_memory(std::size_t bytes = mebibyte) {
  CUdeviceptr address = 0;
  RUNTIME(cudaMalloc_v3020, cuMemAlloc(&address, bytes));
  return address;
}

char* pinned_memory(std::size_t bytes = mebibyte) {
  void* address = nullptr;
  RUNTIME(cudaHostAlloc_v3020, cuMemHostAlloc(&address, bytes, 0));
  return static_cast<char*>(address);
}

CUstream new_stream(unsigned flags = CU_STREAM_DEFAULT, int priority = 0) {
  CUstream stream = nullptr;
  RUNTIME(cudaStreamCreateWithPriority_v5050, cuStreamCreateWithPriority(&stream, flags, priority));
  return stream;
}

CUevent new_event(unsigned flags = CU_EVENT_DEFAULT) {
  CUevent event = nullptr;
  RUNTIME(cudaEventCreateWithFlags_v3020, cuEventCreate(&event, flags));
  return event;
}

template <typename... Arguments>
void launch(CUfunc_st& kernel, CUstream stream, Arguments... arguments) {
  void* list[] = {&arguments..., nullptr};
  RUNTIME(cudaLaunchKernel_v7000,
          cuLaunchKernel(&kernel, 4, 1, 1, 256, 1, 1, 0, stream, list, nullptr));
}

void synchronize() { RUNTIME(cudaDeviceSynchronize_v3020, cuCtxSynchronize()); }

/// Two chunks go up, through a kernel and down, each in its own stream.
void pipeline() {
  constexpr std::size_t chunk = mebibyte / 2;
  char* const host = pinned_memory();
  const CUdeviceptr in = device_memory();
  const CUdeviceptr out = device_memory();
  for (const std::size_t at : {std::size_t{0}, chunk}) {
    CUstream stream = new_stream();
    RUNTIME(cudaMemcpyAsync_v3020, cuMemcpyHtoDAsync(in + at, host + at, chunk, stream));
    launch(add, stream, in + at, out + at, chunk / 4);
    RUNTIME(cudaMemcpyAsync_v3020, cuMemcpyDtoHAsync(host + at, out + at, chunk, stream));
  }
  synchronize();
  std::printf("the driver was asked %d time(s)\n", add.questions);
}

void race() {
  const char* const host = pinned_memory();
  const CUdeviceptr buffer = device_memory();
  cuMemcpyHtoDAsync(buffer, host, mebibyte, new_stream());
  cuMemsetD32Async(buffer, 0, 16, new_stream());
  synchronize();
}

/// Calls at one depth of the stack, told apart only by their return addresses.
void sites() {
  for (int round = 0; round < 3; ++round) {
    cuStreamSynchronize(nullptr);  // mark: first
    cuStreamSynchronize(nullptr);  // mark: second
  }
}

void handles() {
  CUstream first = new_stream(CU_STREAM_NON_BLOCKING, -2);
  CUevent event = new_event(CU_EVENT_DISABLE_TIMING);
  launch(idle, first);
  RUNTIME(cudaEventRecord_v3020, cuEventRecord(event, first));
  RUNTIME(cudaStreamDestroy_v5050, cuStreamDestroy(first));
  CUstream second = new_stream();  // The same handle.
  RUNTIME(cudaStreamWaitEvent_v3020, cuStreamWaitEvent(second, event, 0));
  launch(idle, second);
  launch(idle, nullptr);
  mock::set_device(1);
  launch(idle, nullptr);
  synchronize();
}

void threads() {
  const auto work = [] {
    for (int i = 0; i < 5000; ++i) cuLaunchKernel_ptsz(&idle, 1, 1, 1, 1, 1, 1, 0, {}, {}, {});
    cuLaunchKernel(&idle, 1, 1, 1, 1, 1, 1, 0, CU_STREAM_PER_THREAD, {}, {});
    cuLaunchKernel_ptsz(&idle, 1, 1, 1, 1, 1, 1, 0, CU_STREAM_LEGACY, {}, {});
  };
  launch(idle, nullptr);
  std::thread other(work);
  work();
  other.join();
  synchronize();
}

void arguments() {
  struct View {
    int rows, columns;
    CUdeviceptr data;
  };
  const CUdeviceptr a = device_memory();
  const CUdeviceptr b = device_memory();
  CUfunc_st by_struct{"_Z4fill4Viewi", {16, 4}};
  launch(by_struct, nullptr, View{1, 2, a + 64}, 7);
  launch(add, nullptr, a, b, b);  // A count that looks like an address.
  launch(add, nullptr, a, b, std::size_t{5});

  CUfunc_st plain{"scale", {8}, 1000, false};
  CUdeviceptr block = b;
  std::size_t bytes = sizeof block;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &block, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  cuLaunchKernel(&plain, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra);
  synchronize();
}

void memory() {
  static char pageable[4096];
  CUstream stream = new_stream();
  const CUdeviceptr first = device_memory();
  RUNTIME(cudaMemcpy_v3020, cuMemcpyHtoD(first, pageable, sizeof pageable));
  RUNTIME(cudaMemsetAsync_v3020, cuMemsetD32Async(first, 0, 100, stream));
  CUDA_MEMCPY3D box{};  // NOLINT(bugprone-invalid-enum-default-initialization)
  box.srcMemoryType = box.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  box.srcDevice = first;
  box.dstDevice = first + 65536;
  box.srcPitch = box.dstPitch = 256;
  box.srcHeight = box.dstHeight = 8;
  box.srcXInBytes = 16;
  box.srcY = box.srcZ = 1;
  box.WidthInBytes = 32;
  box.Height = 4;
  box.Depth = 2;
  RUNTIME(cudaMemcpy3DAsync_v3020, cuMemcpy3DAsync(&box, stream));
  synchronize();
  RUNTIME(cudaFree_v3020, cuMemFree(first));
  RUNTIME(cudaFree_v3020, cuMemFree(0));
  CUdeviceptr again = 0;
  RUNTIME(cudaMallocAsync_v11020, cuMemAllocAsync(&again, 512, stream));
  RUNTIME(cudaFreeAsync_v11020, cuMemFreeAsync(again, stream));
}

void managed() {
  CUdeviceptr address = 0;
  cuMemAllocManaged(&address, 2 * mebibyte, CU_MEM_ATTACH_GLOBAL);
  cuMemPrefetchAsync_v2(address, mebibyte, {CU_MEM_LOCATION_TYPE_DEVICE, 0}, 0, nullptr);
  launch(add, nullptr, address, address + mebibyte, std::size_t{1});
  mock::migrate(address + mebibyte, 4096, CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_COHERENCE);
  synchronize();
}

void lazy_load() {
  idle.loaded = false;
  launch(idle, nullptr);
  launch(idle, nullptr);
  synchronize();
}

/// An upload, then a fork to two kernels.
CUgraph capture(CUstream origin, CUstream side, CUdeviceptr in, CUdeviceptr out) {
  const char* const host = pinned_memory();
  CUevent event = new_event();
  CUgraph graph = nullptr;
  cuStreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_GLOBAL);
  cuMemcpyHtoDAsync(in, host, 4096, origin);
  cuEventRecord(event, origin);
  cuStreamWaitEvent(side, event, 0);
  launch(add, side, in, out, std::size_t{1});
  launch(idle, origin);
  cuEventRecord(event, side);
  cuStreamWaitEvent(origin, event, 0);
  cuStreamEndCapture(origin, &graph);
  return graph;
}

void graphs() {
  CUstream origin = new_stream();
  CUstream side = new_stream();
  const CUdeviceptr in = device_memory();
  CUgraphExec executable = nullptr;
  cuGraphInstantiate(&executable, capture(origin, side, in, in + 4096), 0);
  cuGraphLaunch(executable, origin);
  cuGraphExecUpdate(executable, capture(origin, side, in, in + 8192), nullptr);
  cuGraphLaunch(executable, origin);
  launch(idle, side);
  synchronize();
}

void nested_graph() {
  CUgraph outer = mock::new_graph();
  CUgraphNode child = mock::add_node(outer, CU_GRAPH_NODE_TYPE_GRAPH, {});
  const CUdeviceptr in = device_memory();
  child->child = capture(new_stream(), new_stream(), in, 0);
  mock::add_node(outer, CU_GRAPH_NODE_TYPE_KERNEL, {child})->kernel = &idle;
  CUgraphExec executable = nullptr;
  cuGraphInstantiate(&executable, outer, 0);
  cuGraphLaunch(executable, nullptr);
  cuGraphExecChildGraphNodeSetParams(executable, child,
                                     capture(new_stream(), new_stream(), in, in + 4096));
  cuGraphLaunch(executable, nullptr);
  synchronize();
}

/// Allocates, loops three times over a kernel, frees and records; then again with another output.
void looping_graph() {
  constexpr CUdeviceptr block = 0xa00000000;
  CUdeviceptr output = device_memory();
  CUdeviceptr input = block;
  CUgraph graph = mock::new_graph();
  CUgraphNode allocation = mock::add_node(graph, CU_GRAPH_NODE_TYPE_MEM_ALLOC, {});
  CUgraphNodeParams conditional{CU_GRAPH_NODE_TYPE_CONDITIONAL};
  conditional.conditional.size = 1;
  CUgraphNode loop = nullptr;
  cuGraphAddNode_v2(&loop, graph, &allocation, nullptr, 1, &conditional);
  loop->rounds = 3;
  CUgraphNode kernel = mock::add_node(loop->child, CU_GRAPH_NODE_TYPE_KERNEL, {});
  kernel->kernel = &add;
  kernel->argument_pointers = {&input, &output, &output};
  CUgraphNode release = mock::add_node(graph, CU_GRAPH_NODE_TYPE_MEM_FREE, {loop});
  allocation->block = release->block = block;
  mock::add_node(graph, CU_GRAPH_NODE_TYPE_EVENT_RECORD, {release})->event = new_event();
  CUgraphExec executable = nullptr;
  cuGraphInstantiate(&executable, graph, 0);
  cuGraphLaunch(executable, nullptr);
  launch(idle, nullptr);
  output += 64;
  CUDA_KERNEL_NODE_PARAMS changed{&add};
  changed.kernelParams = kernel->argument_pointers.data();
  cuGraphExecKernelNodeSetParams(executable, kernel, &changed);
  cuGraphLaunch(executable, nullptr);
  synchronize();
}

void newer_orderings() {
  CUstream few = nullptr;
  CUstream rest = nullptr;
  cuGreenCtxStreamCreate(&few, reinterpret_cast<CUgreenCtx>(2), CU_STREAM_NON_BLOCKING, 0);
  cuGreenCtxStreamCreate(&rest, reinterpret_cast<CUgreenCtx>(8), CU_STREAM_NON_BLOCKING, 0);
  const CUdeviceptr flag = device_memory();
  for (const unsigned value : {1, 2, 3}) cuStreamWriteValue32(few, flag, value, 0);
  cuStreamWaitValue32(rest, flag, 2, CU_STREAM_WAIT_VALUE_GEQ);
  cuStreamWaitValue32(rest, flag, 3, CU_STREAM_WAIT_VALUE_EQ);
  CUlaunchAttribute overlap{CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
  overlap.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig configuration{1, 1, 1, 1, 1, 1, 0, rest, &overlap, 1};
  cuLaunchKernelEx(&configuration, &idle, nullptr, nullptr);
  synchronize();
}

/// Two contexts clear one buffer in their default streams. Only a sync of the first orders that.
template <bool syncs_first>
void two_contexts() {
  const CUdeviceptr buffer = device_memory();
  cuMemsetD32Async(buffer, 0, 16, nullptr);
  if (syncs_first) synchronize();
  mock::new_context();
  synchronize();
  cuMemsetD32Async(buffer, 1, 16, nullptr);
  synchronize();
}

/// Two streams clear one buffer, and the second waits for an event that a child process records.
void shared_events(const char* child) {
  const CUdeviceptr buffer = device_memory();
  CUstream first = new_stream();
  CUstream second = new_stream();
  CUevent events[2];
  for (CUevent& event : events) {
    CUipcEventHandle handle{};
    cuIpcGetEventHandle(&handle, event = new_event(CU_EVENT_INTERPROCESS));
  }
  cuMemsetD32Async(buffer, 0, 16, first);
  cuEventRecord(events[1], first);  // The child's record replaces this one.
  cuEventRecord(events[0], first);
  if (fork() == 0) execl("/proc/self/exe", "child", child, nullptr);
  wait(nullptr);
  cuStreamWaitEvent(second, events[1], 0);
  cuMemsetD32Async(buffer, 1, 16, second);
  synchronize();
}

template <bool waits>
void relay() {
  CUevent events[2];
  cuIpcOpenEventHandle(&events[0], {{1}});
  cuIpcOpenEventHandle(&events[1], {{2}});
  if (waits) cuStreamWaitEvent(nullptr, events[0], 0);
  cuEventRecord(events[1], nullptr);
}

void host_functions() {
  constexpr auto not_permitted = static_cast<CUresult>(800);
  const CUhostFn function = [](void* text) {
    std::puts(static_cast<const char*>(text));
    usleep(1000);
    RUNTIME(cudaMalloc_v3020, not_permitted);
  };
  const CUstreamCallback callback = [](CUstream, CUresult, void* text) {
    std::puts(static_cast<const char*>(text));
  };
  char first[] = "function ran";
  char second[] = "callback ran";
  RUNTIME(cudaLaunchHostFunc_v10000, cuLaunchHostFunc(nullptr, function, first));
  RUNTIME(cudaStreamAddCallback_v5000, cuStreamAddCallback(nullptr, callback, second, 0));
}

void errors() {
  RUNTIME(cudaLaunchKernel_v7000, static_cast<CUresult>(9));  // Never reaches the driver.
  cuLaunchKernel(&idle, 1, 1, 1, 2048, 1, 1, 0, nullptr, nullptr, nullptr);
  RUNTIME(cudaPointerGetAttributes_v4000, CUDA_ERROR_INVALID_VALUE);
  RUNTIME(cudaGetLastError_v3020, static_cast<CUresult>(9));
}

void polling() {
  CUstream stream = new_stream();
  CUfunc_st endless{"_Z7endlessv", {}, 1'000'000'000'000};
  launch(endless, stream);
  for (int i = 0; i < 20'000; ++i) RUNTIME(cudaStreamQuery_v3020, cuStreamQuery(stream));
}

void unmodelled() {
  cuStreamWaitValue32(nullptr, device_memory(), 1, 0);
  RUNTIME(cudaEventSynchronize_v3020,
          CUDA_SUCCESS);  // With no driver call that the recorder knows.
  CUlaunchAttribute signal{CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT};
  const CUlaunchConfig configuration{1, 1, 1, 1, 1, 1, 0, nullptr, &signal, 1};
  cuLaunchKernelEx(&configuration, &idle, nullptr, nullptr);
  synchronize();
}

void ranges() {
  nvtxDomainHandle_t domain = nvtxDomainCreateA("library");
  nvtxEventAttributes_t registered{NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE};
  registered.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  registered.message.registered = nvtxDomainRegisterStringA(domain, "registered");
  nvtxRangePushW(L"größe \U0001F680");
  nvtxDomainRangePushEx(domain, &registered);
  nvtxRangePop();
  const nvtxRangeId_t started = nvtxRangeStartA("across threads");
  pipeline();
  std::thread(nvtxRangeEnd, started).join();
  nvtxDomainRangePop(domain);
}

/// A forked child that just exits, and one that runs another scenario.
void children() {
  pipeline();
  std::fflush(stdout);
  if (fork() == 0) std::exit(0);
  if (fork() == 0) execl("/proc/self/exe", "child", "race", nullptr);
  while (wait(nullptr) > 0) continue;
}

/// Prints the calling thread's CPU time for one launch, in nanoseconds.
void launch_cost() {
  constexpr int launches = 100'000;
  const CUdeviceptr buffer = device_memory();
  const auto cpu_time = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (time.tv_sec * 1'000'000'000) + time.tv_nsec;
  };
  add.nanoseconds = 1;
  const auto start = cpu_time();
  for (int i = 0; i < launches; ++i) launch(add, nullptr, buffer, buffer, std::size_t{1});
  std::printf("%ld\n", (cpu_time() - start) / launches);
  synchronize();
}

/// Leaves without the exit handlers, after the pipeline's work has finished.
template <int signal>
void die() {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  pipeline();
  std::raise(signal);
}

/// Has the process that started this one interrupted, as a user or a batch system would.
void interrupt_parent() {
  pipeline();
  kill(getppid(), SIGTERM);
  pause();
}

void own_handler() {
  pipeline();
  std::raise(SIGTERM);
  std::exit(7);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenarios{
      {"pipeline", pipeline},
      {"race", race},
      {"sites", sites},
      {"handles", handles},
      {"threads", threads},
      {"arguments", arguments},
      {"memory", memory},
      {"managed", managed},
      {"lazy-load", lazy_load},
      {"graphs", graphs},
      {"graphs-without-clones", [] { mock::tools().announces_clones = false, graphs(); }},
      {"nested-graph", nested_graph},
      {"looping-graph", looping_graph},
      {"newer-orderings", newer_orderings},
      {"two-contexts", two_contexts<true>},
      {"two-contexts-racing", two_contexts<false>},
      {"shared-events", [] { shared_events("relay"); }},
      {"shared-events-racing", [] { shared_events("early-relay"); }},
      {"relay", relay<true>},
      {"early-relay", relay<false>},
      {"host-functions", host_functions},
      {"errors", errors},
      {"polling", polling},
      {"unmodelled", unmodelled},
      {"ranges", ranges},
      {"children", children},
      {"launch-cost", launch_cost},
      {"dropped", [] { mock::tools().records_to_drop = 2, pipeline(); }},
      {"no-room", threads},
      {"reset", [] { launch(idle, nullptr), RUNTIME(cudaDeviceReset_v3020, CUDA_SUCCESS); }},
      {"crash", die<SIGSEGV>},
      {"killed", die<SIGKILL>},
      {"interrupt-parent", interrupt_parent},
      {"own-handler", own_handler}};
  const std::string name = argc > 1 ? argv[1] : "";
  if (name == "own-handler") std::signal(SIGTERM, [](int) {});
  const rlimit small_files{mebibyte, mebibyte};
  if (name == "no-room") setrlimit(RLIMIT_FSIZE, &small_files);
  if (name == "ranges") nvtxRangePushA("before CUDA, never closed");
  RUNTIME(cudaSetDevice_v3020, cuInit(0));
  scenarios.at(name)();
}
