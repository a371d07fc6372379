/// @file
/// Chooses a picture's scale, rows, ticks and legend.
#include "layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/columns.hpp"
#include "support/quantities.hpp"

namespace streams::render {
namespace {

std::string shared_label(const Band& band, std::size_t rows_of_its_kind) {
  if (band.kind == RowKind::Thread && band.rows.size() == rows_of_its_kind) {
    return fmt::format("{} threads", rows_of_its_kind);
  }
  return fmt::format("{} +{}", support::clip(band.label, 16), band.rows.size() - 1);
}

/// The smallest of 1, 2, 5, 10, 20... that is at least `rough`.
double round_step(double rough) {
  const double decade = std::pow(10.0, std::floor(std::log10(std::max(rough, 1.0))));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * decade >= rough) return factor * decade;
  }
  return 10 * decade;
}

}  // namespace

Scale::Scale(const std::vector<Timeline>& timelines, const Timeline& one) {
  const auto shares = [&](const Timeline& other) {
    return &other == &one || (!one.own_scale && !other.own_scale);
  };
  for (const Timeline& timeline : timelines) {
    if (shares(timeline)) span_ = std::max(span_, timeline.span);
  }
  trace::Time longest_short{};
  for (const Timeline& timeline : timelines) {
    if (shares(timeline) && magnifies(timeline))
      longest_short = std::max(longest_short, timeline.span);
  }
  if (longest_short.count() == 0) return;
  const double room = (1 - inset_start) * static_cast<double>(span_.count());
  magnification_ =
      static_cast<int>(std::min(room / static_cast<double>(longest_short.count()), 1e6));
}

bool Scale::magnifies(const Timeline& timeline) const {
  return !timeline.rows.empty() && timeline.span.count() > 0 && timeline.span <= span_ / 5;
}

std::vector<Band> fold(const Timeline& timeline, BandLimits limits) {
  std::vector<Band> bands;
  for (const RowKind kind : {RowKind::Thread, RowKind::DefaultStream, RowKind::Stream,
                             RowKind::Engine, RowKind::Memory}) {
    const auto count =
        static_cast<std::size_t>(std::count_if(timeline.rows.begin(), timeline.rows.end(),
                                               [kind](auto& row) { return row.kind == kind; }));
    std::size_t limit = kind == RowKind::Thread ? limits.threads : limits.streams;
    limit = std::max<std::size_t>(kind == RowKind::Engine ? count : limit, 1);
    const std::size_t per_band = (count + limit - 1) / limit;
    const std::size_t first = bands.size();
    for (const Row& row : timeline.rows) {
      if (row.kind != kind) continue;
      if (bands.size() == first || bands.back().rows.size() == per_band) {
        bands.push_back({kind, row.label, {}});
      }
      bands.back().rows.push_back(&row);
    }
    for (std::size_t i = first; i < bands.size(); ++i) {
      if (bands[i].rows.size() > 1) bands[i].label = shared_label(bands[i], count);
    }
  }
  return bands;
}

std::string caption(const Timeline& timeline, const std::vector<Band>& bands,
                    const std::vector<Timeline>& all) {
  std::size_t streams = 0;
  std::size_t per_band = 0;
  for (const Band& band : bands) {
    if (band.kind != RowKind::Stream) continue;
    streams += band.rows.size();
    per_band = std::max(per_band, band.rows.size());
  }
  std::string text =
      timeline.rows.empty() ? "no CUDA activity" : support::duration_text(timeline.span);
  text += timeline.aside;
  if (timeline.own_scale && all.size() > 1) text += ", on its own scale";
  if (per_band > 1) text += fmt::format(", {} streams, {} to a row", streams, per_band);
  if (!timeline.complete) text += ", incomplete trace";
  if (sources(all).size() > 1) text += ", " + timeline.source;
  return text;
}

std::vector<Tick> ticks(trace::Time span, std::size_t most_steps) {
  const auto end = static_cast<double>(span.count());
  const double step = round_step(end / static_cast<double>(std::max<std::size_t>(most_steps, 1)));
  const support::TimeUnit unit = support::unit_for(span);

  std::vector<Tick> marks{{trace::Time{0}, "0"}};
  for (int i = 1; i * step <= end; ++i) {
    marks.push_back({trace::Time{static_cast<trace::Time::rep>(i * step)},
                     fmt::format("{:g} {}", i * step / unit.size.count(), unit.name)});
  }
  return marks;
}

std::vector<Look> legend(const std::vector<Timeline>& timelines) {
  std::array<bool, looks.size()> occurs{};
  for (const Timeline& timeline : timelines) {
    for (const Row& row : timeline.rows) {
      if (row.kind == RowKind::Thread) occurs[trace::index(Activity::HostWork)] = true;
      for (const Bar& bar : row.bars) occurs[trace::index(bar.activity)] = true;
    }
  }
  std::vector<Look> shown;
  for (const Look& look : looks) {
    if (occurs[trace::index(look.activity)]) shown.push_back(look);
  }
  return shown;
}

std::vector<std::string> sources(const std::vector<Timeline>& timelines) {
  std::vector<std::string> distinct;
  for (const Timeline& timeline : timelines) {
    if (std::find(distinct.begin(), distinct.end(), timeline.source) == distinct.end()) {
      distinct.push_back(timeline.source);
    }
  }
  return distinct;
}

}  // namespace streams::render
