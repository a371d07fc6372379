/// @file
/// Writes random programs that have no race, and all the usual ways of losing time.
#pragma once

#include <array>
#include <optional>
#include <random>
#include <set>
#include <vector>

#include "action.hpp"

namespace scripted {

class RandomScript {
 public:
  /// With `everything`, it also has a second thread, graphs, managed memory, the pool and bursts
  /// that fill a queue.
  RandomScript(unsigned seed, bool everything) : random_(seed), everything_(everything) {
    Action connections{Verb::Connections};
    connections.amount = one_in(5) ? 1 + below(2) : 8;
    actions.push_back(connections);
    for (const bool which : {false, true}) {
      if (!which || !one_in(4)) add({Verb::Preload}).flag = which;
    }
    const int threads = everything && one_in(3) ? 2 : 1;
    for (thread_ = 0; thread_ < threads; ++thread_) write_thread();
  }

  std::vector<Action> actions;

 private:
  static constexpr int own_buffers = buffers / 2;

  int below(int end) { return static_cast<int>(random_() % static_cast<unsigned>(end)); }
  bool one_in(int chances) { return below(chances) == 0; }
  std::int64_t some_time() { return 100'000 + below(900'000); }
  int any_buffer() { return (thread_ * own_buffers) + below(own_buffers); }
  int any_stream() { return streams_[below(static_cast<int>(streams_.size()))]; }

  Action& add(Action action) {
    action.thread = thread_;
    return actions.emplace_back(action);
  }

  void write_thread() {
    streams_.assign(one_in(3) ? 1 : 0, 0);
    const bool non_blocking = one_in(2);
    for (int i = below(everything_ ? 12 : 5); i > 0 || streams_.empty(); --i) {
      add({Verb::Stream, streams_.emplace_back(++last_stream_)}).flag = non_blocking;
    }
    for (bool& each : is_pinned_) each = !one_in(4);
    // Each program has only some of the bad habits.
    std::array<bool, 8> habits{};
    for (bool& each : habits) each = one_in(4);
    kernel(any_stream(), any_buffer(), any_buffer(), false);
    for (int i = 3 + below(10); i > 0; --i) {
      const int stream = any_stream();
      write_work(stream);
      const int habit = below(habits.size());
      if (habits[habit] || (everything_ && one_in(2))) write_habit(habit, stream);
      if (habits[0] && one_in(2)) add({Verb::StreamSync, stream});
      if (everything_ && one_in(2)) write_rarity(any_stream());
    }
    kernel(any_stream(), any_buffer(), any_buffer(), false);
    add({Verb::DeviceSync});
  }

  void write_work(int stream) {
    const int buffer = any_buffer();
    const int kind = below(4);
    if (kind == 0) return kernel(stream, buffer, any_buffer(), one_in(4));
    if (one_in(3)) host_access(Verb::HostWrite, buffer);
    const std::size_t bytes = kind == 1 ? buffer_bytes : buffer_bytes >> below(12);
    copy(Verb::Upload, stream, buffer, bytes);
    kernel(stream, buffer, buffer, kind == 1);
    if (kind != 3) copy(Verb::Download, stream, buffer, bytes);
    if (kind != 3 && one_in(4)) host_access(Verb::HostRead, buffer);
  }

  void write_habit(int habit, int stream) {
    const int buffer = any_buffer();
    switch (habit) {
      case 1:
        add({Verb::DeviceSync});
        break;
      case 2:
        order(stream, any_stream());
        break;
      case 3:
        add({Verb::Allocate});
        add({Verb::Free});
        break;
      case 4:
        add({Verb::HostFunction, stream}).nanoseconds = some_time();
        break;
      case 5:
        add({Verb::Pause}).nanoseconds = some_time();
        break;
      case 6: {
        use(0, buffer);
        Action& memset = add({Verb::Memset, 0, buffer});
        memset.amount = buffer_bytes;
        memset.blocking = true;
        break;
      }
      case 7:
        use(stream, buffer);
        for (std::size_t page = 0, pages = 50 + below(200); page < pages; ++page) {
          Action& upload = add({Verb::Upload, stream, buffer});
          upload.flag = is_pinned_[buffer];
          upload.amount = 1024;
          upload.offset = page * upload.amount;
        }
        break;
      default:
        break;
    }
  }

  void write_rarity(int stream) {
    const int kind = below(6);
    if (kind == 0) add({Verb::Graph, stream});
    if (kind == 1 || kind == 2) {
      Action& managed = add({kind == 1 ? Verb::Managed : Verb::Prefetch, stream, any_buffer()});
      managed.amount = buffer_bytes;
      managed.blocks = 16;
    }
    if (kind == 3) {
      add({Verb::PoolAllocate, stream});
      add({Verb::PoolFree, stream});
    }
    if (kind == 4) add({Verb::EventSync}).event = record(stream);
    if (kind != 5 || !one_in(10)) return;
    for (int i = 0; i < 1200; ++i) add({Verb::Kernel, stream}).nanoseconds = 30'000;
  }

  int record(int stream) {
    Action& action = add({Verb::Record, stream});
    action.flag = one_in(2);
    return action.event = ++last_event_;
  }

  void order(int earlier, int later) {
    const int event = record(earlier);
    add({Verb::Wait, later}).event = event;
  }

  /// Orders the stream after the buffer's last user, in one of several ways.
  void use(int stream, int buffer) {
    std::optional<int>& user = users_[buffer];
    if (user && *user != stream) {
      const int way = below(4);
      if (way >= 2) order(*user, stream);
      if (way < 2) add({way == 0 ? Verb::DeviceSync : Verb::StreamSync, *user});
    }
    user = stream;
  }

  /// A pageable buffer may be refilled as soon as its upload's call has returned.
  void host_access(Verb verb, int buffer) {
    const bool is_free =
        verb == Verb::HostWrite && !is_pinned_[buffer] && downloaded_.count(buffer) == 0;
    if (users_[buffer] && !is_free) add({Verb::StreamSync, *users_[buffer]});
    downloaded_.erase(buffer);
    add({verb, 0, buffer});
  }

  void copy(Verb verb, int stream, int buffer, std::size_t bytes) {
    if (verb == Verb::Upload && !is_pinned_[buffer] && downloaded_.erase(buffer) > 0) {
      add({Verb::StreamSync, *users_[buffer]});
    }
    if (verb == Verb::Download) downloaded_.insert(buffer);
    use(stream, buffer);
    Action& action = add({verb, stream, buffer});
    action.amount = bytes;
    action.flag = is_pinned_[buffer];
    action.blocking = stream == 0 && one_in(2);
  }

  void kernel(int stream, int out, int in, bool fills_device) {
    use(stream, in);
    use(stream, out);
    Action& action = add({Verb::Kernel, stream, out, in});
    action.amount = buffer_bytes;
    action.blocks = fills_device ? 4096 : 1 + below(8);
    action.nanoseconds = some_time() / (fills_device ? 16 : 1);
    action.flag = one_in(4);
  }

  std::mt19937 random_;
  bool everything_;
  int thread_ = 0;
  int last_stream_ = 0;
  int last_event_ = 0;
  std::vector<int> streams_;
  std::array<bool, buffers> is_pinned_{};
  std::array<std::optional<int>, buffers> users_;
  std::set<int> downloaded_;
};

}  // namespace scripted
