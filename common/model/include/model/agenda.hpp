/// @file
/// The clock, and what is still to happen.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/wave_cost.hpp"

namespace streams::model {

/// Runs events in order of time, and within one instant in order of their tickets.
class Agenda {
 public:
  using Ticket = std::uint64_t;

  /// Tickets from here on are the driver's own, and come after all of the model's.
  static constexpr Ticket first_late_ticket = Ticket{1} << 63U;

  /// The time up to which everything has happened.
  [[nodiscard]] Time now() const { return now_; }

  /// When the next event is due; `Time::max()` if there is none.
  [[nodiscard]] Time next() const { return events_.empty() ? Time::max() : events_.front().time; }

  /// A place in line, for an event whose time is not known yet.
  [[nodiscard]] Ticket take_ticket() { return tickets_++; }

  /// Calls `(owner.*method)(subject)` at `time`, or next if that has passed.
  template <auto method, typename Owner, typename Subject>
  void at(Time time, Owner& owner, Subject& subject, Ticket ticket) {
    const auto action = [](void* object, void* argument) {
      (static_cast<Owner*>(object)->*method)(*static_cast<Subject*>(argument));
    };
    events_.push_back({std::max(time, now_), ticket, action, &owner, &subject});
    std::push_heap(events_.begin(), events_.end(), IsLater());
  }

  /// The same, behind all that is planned for that time so far.
  template <auto method, typename Owner, typename Subject>
  void at(Time time, Owner& owner, Subject& subject) {
    at<method>(time, owner, subject, take_ticket());
  }

  /// Runs the next event, which must exist.
  void run_next() {
    std::pop_heap(events_.begin(), events_.end(), IsLater());
    const Event event = events_.back();
    events_.pop_back();
    now_ = event.time;
    running_ = event.ticket;
    event.action(event.owner, event.subject);
  }

  /// The ticket of the event that is running.
  [[nodiscard]] Ticket running() const { return running_; }

  /// Moves the clock on to a time before which nothing is due.
  void skip_to(Time time) { now_ = time; }

  /// Forgets every event.
  void clear() { events_.clear(); }

 private:
  struct Event {
    Time time;
    Ticket ticket;
    void (*action)(void*, void*);
    void* owner;
    void* subject;
  };

  struct IsLater {
    bool operator()(const Event& a, const Event& b) const {
      return a.time != b.time ? a.time > b.time : a.ticket > b.ticket;
    }
  };

  std::vector<Event> events_;  ///< A heap.
  Time now_{};
  Ticket tickets_ = 0;
  Ticket running_ = 0;
};

}  // namespace streams::model
