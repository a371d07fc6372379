/// @file
/// Turns times into marks.
#pragma once

#include <vector>

#include "grade/rubric.hpp"

namespace streams::grade {

/// The marks for taking `ratio` times as long as the reference.
int speed_marks(const SpeedScale& scale, double ratio);

/// One round on a GPU. The reference runs twice: its second time is the control.
struct Round {
  double submission_ms = 0;
  double reference_ms = 0;
  double control_ms = 0;
};

/// What some rounds say. Times are compared only within a round.
struct Comparison {
  double ratio = 0;       ///< The median of submission over reference.
  double best_ratio = 0;  ///< The low end of its 95% interval: doubt is in the student's favour.
  double noise = 0;       ///< How far from 1 the control's ratio may be, with 95% confidence.
  bool conclusive = false;
};

/// Conclusive if the noise could not cost the reference itself any marks worth the name.
Comparison compare(const SpeedScale& scale, const std::vector<Round>& rounds);

}  // namespace streams::grade
