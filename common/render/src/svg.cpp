/// @file
/// Lays timelines out as an SVG image.
#include "render/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "layout.hpp"
#include "support/columns.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"
#include "svg_bars.hpp"

namespace streams::render {
namespace {

constexpr double image_width = 860;
constexpr double padding = 20;
constexpr double plot_left = 148;
constexpr double plot_width = image_width - padding - plot_left;
constexpr double full_pitch = 20;     ///< From one row to the next, while there are few.
constexpr double letter_width = 6.6;  ///< Of 11-pixel text, on the wide side: fonts differ.
constexpr BandLimits svg_limits{9, 32};

constexpr std::string_view svg_style =
    "text{font-size:11px;font-family:system-ui,'Segoe UI',Helvetica,Arial,sans-serif;fill:#59636e}"
    ".card{fill:#fff;stroke:#d1d9e0}.title{font-size:13px;font-weight:600;fill:#1f2328}"
    ".caption{font-weight:400;fill:#59636e}.end{text-anchor:end}.mid{text-anchor:middle}"
    ".name{fill:#0d1117;font-size:10px}.grid{stroke:#8c99a8;stroke-opacity:.25}"
    ".lens{fill:#8c99a8;fill-opacity:.1}"
    "@media(prefers-color-scheme:dark){.card{fill:#0d1117;stroke:#3d444d}.title{fill:#f0f6fc}"
    "text,.caption{fill:#9ba5b0}}";

std::size_t letters_in(double pixels) {
  return static_cast<std::size_t>(std::max(pixels, 0.0) / letter_width);
}

std::string markup(std::string_view text, double pixels) {
  return support::escape_markup(support::clip(text, letters_in(pixels)));
}

std::vector<Slot> slots_for(const std::vector<Band>& bands, double top) {
  std::vector<Slot> slots;
  for (const Band& band : bands) {
    const auto alike = std::count_if(
        bands.begin(), bands.end(), [&band](const Band& other) { return other.kind == band.kind; });
    const double room = band.kind == RowKind::Thread ? 60 : 140;
    slots.push_back(
        {top, std::clamp(std::floor(room / static_cast<double>(alike)), 7.0, full_pitch)});
    top += slots.back().pitch;
  }
  return slots;
}

class SvgPicture {
 public:
  explicit SvgPicture(const std::vector<Timeline>& timelines) : timelines_(timelines) {
    for (const Timeline& timeline : timelines) add_timeline(timeline);
    add_footer();
  }

  [[nodiscard]] std::string document() const {
    std::vector<std::string> lengths;
    lengths.reserve(timelines_.size());
    for (const Timeline& timeline : timelines_) {
      lengths.push_back(support::clip(timeline.title, 80) + ": " +
                        support::duration_text(timeline.span));
    }
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}")"
        " role=\"img\">\n<title>{2}</title>\n<style>{3}</style>\n"
        R"(<rect class="card" x=".5" y=".5" width="{4}" height="{5}" rx="8"/>)"
        "\n{6}</svg>\n",
        number(image_width), number(y_), support::escape_markup(support::join(lengths, "; ")),
        svg_style, number(image_width - 1), number(y_ - 1), body_);
  }

 private:
  void add_text(double x, double y, std::string_view style, std::string_view content) {
    const std::string attribute = style.empty() ? "" : fmt::format(R"( class="{}")", style);
    body_ += fmt::format("<text{} x=\"{}\" y=\"{}\">{}</text>\n", attribute, number(x), number(y),
                         content);
  }

  void add_timeline(const Timeline& timeline) {
    const std::vector<Band> bands = fold(timeline, svg_limits);
    add_text(
        padding, y_ + 12, "title",
        fmt::format(R"({} <tspan class="caption" dx="6">{}</tspan>)", markup(timeline.title, 340),
                    markup(caption(timeline, bands, timelines_), 420)));
    y_ += 22;
    if (!bands.empty()) add_rows(timeline, bands);
    for (const std::string& line : support::wrap(timeline.note, letters_in(plot_width) + 14)) {
      add_text(plot_left, y_ + 11, "", support::escape_markup(line));
      y_ += 15;
    }
    y_ += 14;
  }

  void add_rows(const Timeline& timeline, const std::vector<Band>& bands) {
    const std::vector<Slot> slots = slots_for(bands, y_);
    const double bottom = slots.back().top + slots.back().pitch;
    double labelled = 0;
    for (std::size_t i = 0; i < bands.size(); ++i) {
      if (slots[i].middle() - labelled < 12) continue;
      labelled = slots[i].middle();
      add_text(plot_left - 10, labelled + 4, "end", markup(bands[i].label, plot_left - 14));
    }
    const Scale scale(timelines_, timeline);
    const Plot plot{plot_left, plot_width / static_cast<double>(scale.span().count())};
    const double inset = plot_left + Scale::inset_start * plot_width;
    const bool magnified = scale.magnifies(timeline);
    add_axis(plot, magnified ? inset - 40 : plot_left + plot_width, bottom);
    add_bars(timeline, bands, slots, plot);
    if (magnified) {
      const Plot lens{inset, plot.pixels_per_ns * scale.magnification()};
      const double right = plot_left + plot_width;
      body_ += fmt::format(R"(<rect class="lens" x="{}" y="{}" width="{}" height="{}" rx="5"/>)"
                           "\n",
                           number(inset - 10), number(y_ - 4), number(right - inset + 20),
                           number(bottom - y_ + 22));
      add_text(right + 6, y_ - 9, "end", fmt::format("magnified {}×", scale.magnification()));
      add_axis(lens, right, bottom);
      add_bars(timeline, bands, slots, lens);
    }
    y_ = bottom + 22;
  }

  void add_axis(const Plot& plot, double right, double bottom) {
    const trace::Time whole{std::llround(plot_width / plot.pixels_per_ns)};
    std::string lines;
    for (const Tick& tick : ticks(whole, 9)) {
      const double x = plot.x(tick.time);
      if (x > right + 0.5) break;
      lines += fmt::format("M{} {}V{}", number(x), number(y_), number(bottom + 2));
      add_text(x, bottom + 14, "mid", tick.label);
    }
    body_ += fmt::format("<path class=\"grid\" d=\"{}\"/>\n", lines);
  }

  void add_bars(const Timeline& timeline, const std::vector<Band>& bands,
                const std::vector<Slot>& slots, const Plot& plot) {
    body_ += bar_paths(bands, slots, plot, timeline.span);
    for (std::size_t i = 0; i < bands.size(); ++i) {
      if (slots[i].pitch >= 16 && bands[i].rows.size() == 1) add_names(bands[i], slots[i], plot);
    }
  }

  void add_names(const Band& band, const Slot& slot, const Plot& plot) {
    double free_from = 0;
    for (const Bar& bar : band.rows.front()->bars) {
      const double left = plot.x(bar.time.start);
      const double right = plot.x(bar.time.end);
      const std::size_t needed = std::min<std::size_t>(bar.name.view().size(), 22);
      if (left < free_from || needed == 0 || letters_in(right - left - 6) < needed) continue;
      add_text(left + 5, slot.middle() + 3.5, bar.activity == Activity::HostWait ? "" : "name",
               markup(bar.name.view(), right - left - 6));
      free_from = right;
    }
  }

  void add_footer() {
    const std::string source = support::clip(support::join(sources(timelines_), "; "), 110);
    const double source_width = letter_width * static_cast<double>(support::columns_of(source));
    double x = padding;
    y_ += 4;
    for (const Look& look : legend(timelines_)) {
      if (x + 14 + letter_width * static_cast<double>(look.name.size()) > image_width - padding) {
        x = padding;
        y_ += 18;
      }
      body_ += fmt::format(R"(<path stroke="{}" stroke-width="{}" d="M{} {}h10"/>)", look.colour,
                           look.activity == Activity::HostWork ? 1 : 10, number(x), number(y_ - 4));
      add_text(x + 14, y_, "", look.name);
      x += 30 + 5.8 * static_cast<double>(look.name.size());
    }
    if (x + source_width > image_width - padding) y_ += 18;
    add_text(image_width - padding, y_, "end", support::escape_markup(source));
    y_ += padding - 4;
  }

  const std::vector<Timeline>& timelines_;
  std::string body_;
  double y_ = padding - 4;  ///< The top of whatever is added next.
};

}  // namespace

std::string to_svg(const std::vector<Timeline>& timelines) {
  return SvgPicture(timelines).document();
}

}  // namespace streams::render
