/// @file
/// A discrete-event model of a machine's GPUs: a profile and work go in, and timestamps come out.
#pragma once

#include <memory>

#include "model/agenda.hpp"
#include "model/work.hpp"

namespace streams::model {

/// Whoever issues work. The simulator really does it when told; a replay looks its cost up.
class Driver {
 public:
  /// Blocks start. The driver answers with Machine::has_run(), within the wave's waiting time.
  virtual void run_wave(Wave& wave) = 0;

  /// A host function or a wait for a value starts. The driver answers with Machine::has_returned().
  virtual void run_function(Work& work) = 0;

  /// The work has finished, and the model has no more use for it.
  virtual void on_end(Work& work) = 0;

  /// A marker has been reached, or a transfer has its engine. Its amount may still be changed.
  virtual void on_start(Work& /*work*/) {}

  /// A transfer's bytes begin to move.
  virtual void on_flow(Work& /*work*/) {}

  /// Whether work whose turn has come is to end at once.
  [[nodiscard]] virtual bool skips(const Work& /*work*/) { return false; }

  /// How much later than it could the next work is to start.
  [[nodiscard]] virtual Time delay() { return {}; }

 protected:
  ~Driver() = default;
};

/// The devices, their links to the host, and the thread that runs host functions. It knows no
/// ordering rules: the driver says what waits for what, and runs the agenda.
class Machine {
 public:
  /// All three must outlive it. `connections` is the number that each device has.
  Machine(const profile::Profile& profile, std::size_t connections, Agenda& agenda, Driver& driver);
  ~Machine();
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// Takes work in as its call is entered. A graph's needs no connection, so has no `stream`.
  void issue(Work& work, Stream* stream);

  /// Makes work that is still held up wait for `predecessor` too, unless that has finished.
  static void follow(Work& work, Work& predecessor);

  /// The same for a programmatic launch: it may start at the trigger of the kernel `primary`, but
  /// neither pass its sync nor end before that has finished. Of several, only the first starts
  /// early.
  static void follow_trigger(Work& kernel, Work& primary);

  /// Hands issued work over to the device: its call has done its part.
  void release(Work& work);

  /// The same for work that the device issues to itself, and that so has no way to travel.
  void release_on_device(Work& work);

  /// If the queue of `work` is overfull: the work whose end its call has to wait for.
  [[nodiscard]] Work* room_after(const Work& work) const;

  /// The answer to Driver::run_wave().
  void has_run(Wave& wave, const WaveCost& cost);

  /// Tells of a wave's trigger ahead of has_run(), which may come too late for it.
  void has_triggered(Wave& wave, const Milestones& so_far);

  /// The answer to Driver::run_function().
  void has_returned(Work& work, Time time);

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace streams::model
