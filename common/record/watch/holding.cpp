/// @file
/// The holds, and their count.
#include "holding.hpp"

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>

namespace streams::record::watch {
namespace {

constexpr int most_holds = 32;  // Of each kind.
constexpr std::chrono::milliseconds hold{25};

}  // namespace

void hold_return(std::string_view function) {
  static std::atomic<int> threads{0};
  static std::atomic<int> holds{0};
  [[maybe_unused]] static thread_local const int counted = ++threads;
  if (threads == 1 || holds >= most_holds || function.find("Synchronize") == std::string_view::npos)
    return;
  ++holds;
  std::this_thread::sleep_for(hold);
}

void hold_start(cuLaunchHostFunc_params& call) {
  static std::atomic<int> holds{0};
  if (holds >= most_holds) return;
  ++holds;
  call.userData = new CUDA_HOST_NODE_PARAMS{call.fn, call.userData};
  call.fn = [](void* wrapped) {
    const std::unique_ptr<CUDA_HOST_NODE_PARAMS> held(static_cast<CUDA_HOST_NODE_PARAMS*>(wrapped));
    std::this_thread::sleep_for(hold);
    held->fn(held->userData);
  };
}

}  // namespace streams::record::watch
