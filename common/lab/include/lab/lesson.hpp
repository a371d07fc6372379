/// @file
/// The object that a lesson declares its variants, claims and guarantees to.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "lab/about.hpp"
#include "lab/claim.hpp"
#include "lab/results.hpp"
#include "lab/variant.hpp"

namespace lab {

/// Measures fairly and keeps the results. run_lesson() provides it.
///
/// variant() only declares. The next claim(), median(), fastest() or measure() runs all variants
/// declared since the last, in interleaved rounds after a warm-up. What a variant's body refers
/// to must therefore live until the last claim about it.
class Lesson {
 public:
  Lesson() = default;
  Lesson(const Lesson&) = delete;
  Lesson& operator=(const Lesson&) = delete;
  virtual ~Lesson() = default;

  /// The value of `--size`.
  [[nodiscard]] virtual std::size_t size() const = 0;

  /// The same, for a lesson whose size is kernel_microseconds().
  [[nodiscard]] std::chrono::microseconds kernel_time() const {
    return std::chrono::microseconds(static_cast<std::chrono::microseconds::rep>(size()));
  }

  /// The machine that the lesson runs on.
  [[nodiscard]] virtual const Device& device() const = 0;

  /// Ends the lesson with status 77, and says why, on a machine that lacks `need`.
  virtual void needs(Need need) = 0;

  /// Chooses the rows of the lesson's timelines.
  virtual void draw(Rows rows) = 0;

  /// Starts a new table for the variants that follow, with no checks yet.
  virtual void section(const std::string& title) = 0;

  /// Applies `check` to every variant declared from here to the end of the section.
  virtual void check_after_each_run(const Check& check) = 0;

  /// Likewise calls `set_up(arguments...)` before each run, after the checks so far have prepared.
  template <typename Function, typename... Arguments>
  void before_each_run(Function set_up, Arguments&&... arguments) {
    check_after_each_run({detail::Bound<Function, Arguments...>{
                              std::move(set_up), {std::forward<Arguments>(arguments)...}},
                          {}});
  }

  /// Declares a variant, which calls `body(arguments...)`. Its time is what that takes on the
  /// host's clock, unless it returns a duration of its own (see Variant::reports()). `body` must
  /// wait for all its work.
  template <typename Body, typename... Arguments>
  Variant variant(const std::string& name, Body body, Arguments&&... arguments) {
    using Call = detail::Bound<Body, Arguments...>;
    // Captured as a std::function: CUDA 12.8 warns about the visibility of a captured lambda.
    std::function<std::invoke_result_t<Call&>()> run =
        Call{std::move(body), {std::forward<Arguments>(arguments)...}};
    const Variant declared = declare(name, [run = std::move(run)]() -> std::optional<Milliseconds> {
      if constexpr (std::is_void_v<decltype(run())>) {
        run();
        return std::nullopt;
      } else {
        return Milliseconds(run());
      }
    });
    declared.state().result.times_itself = !std::is_void_v<std::invoke_result_t<Call&>>;
    return declared;
  }

  /// Promises that the first variant launches every kernel that the others do. The simulator, where
  /// nothing else is ever cold, then warms up only that one. A GPU still warms up all of them.
  virtual void share_warm_up() = 0;

  /// Runs the variants that have not run yet.
  virtual void measure() = 0;

  /// A variant's median time; 0 for one that `--once` leaves out.
  virtual Milliseconds median(Variant variant) = 0;

  /// How many times as long `variant` takes as `other`: the median over the rounds that they
  /// shared, which is steadier than the ratio of their medians. 0 if they shared none.
  virtual double ratio(Variant variant, Variant other) = 0;

  /// The one of `variants` with the lowest median.
  virtual Variant fastest(const std::vector<Variant>& variants) = 0;

  /// Judges a speed claim, with more rounds of its two variants while it is inconclusive.
  virtual void claim(const std::string& text, const Claim& claim) = 0;

  /// Checks something that CUDA promises: `test` runs once, untimed, and must return true.
  virtual void guarantee(const std::string& text, const std::function<bool()>& test) = 0;

  /// Reports an observation without judging it.
  virtual void fact(const std::string& name, const std::string& value) = 0;

  /// Reports a table of observations.
  virtual void table(const Table& table) = 0;

 private:
  virtual Variant declare(const std::string& name, const detail::Body& body) = 0;
};

/// The body of a lesson.
using Teach = void (*)(Lesson&);

/// A lesson's further experiments. A more.cu includes its main.cu and defines one of these; the
/// program then runs `experiments` in the place of `teach`.
struct More {
  /// `own_size` is for experiments whose `--size` means something else than the lesson's.
  explicit More(Teach experiments, std::optional<Size> own_size = std::nullopt)
      : teach(experiments), size(own_size) {
    defined = this;
  }

  static inline const More* defined = nullptr;  ///< The program's, if it has one.
  Teach teach;                                  ///< What to run.
  std::optional<Size> size;                     ///< What `--size` means.
};

/// Ends the lesson with status 77; `reason` says what is lacking.
[[noreturn]] inline void skip(const std::string& reason) { throw Stop(Status::skipped, reason); }

/// The same, unless `condition` is true.
inline void skip_unless(bool condition, const std::string& reason) {
  if (!condition) skip(reason);
}

}  // namespace lab
