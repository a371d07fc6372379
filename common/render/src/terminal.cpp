/// @file
/// Lays timelines out as lines of text.
#include "render/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "layout.hpp"
#include "support/columns.hpp"
#include "support/text.hpp"
#include "terminal_cells.hpp"

namespace streams::render {
namespace {

constexpr std::size_t narrowest_terminal = 40;
constexpr std::size_t widest_terminal = 1000;
constexpr std::string_view ansi_bold = "1";
constexpr std::string_view ansi_dim = "2";

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool locale_is_utf8() {
  for (const char* variable : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    std::string name(environment(variable));
    if (name.empty()) continue;
    for (char& letter : name) {
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return name.find("utf-8") != std::string::npos || name.find("utf8") != std::string::npos;
  }
  return false;
}

/// The columns of a line are: an indent, the row's label, a space, a rule, and the cells.
class TextPicture {
 public:
  TextPicture(const std::vector<Timeline>& timelines, const TerminalStyle& style)
      : timelines_(timelines),
        style_(style),
        width_(std::clamp(style.width, narrowest_terminal, widest_terminal)) {
    for (const Timeline& timeline : timelines) {
      bands_.push_back(
          fold(timeline, {timeline.threads_apart ? style.stream_rows : 1, style.stream_rows}));
      for (const Band& band : bands_.back()) {
        label_width_ =
            std::max(label_width_, support::columns_of(support::clip(band.label, width_ / 4)));
      }
    }
    cells_ = width_ - margin() - 1;
    inset_ = static_cast<std::size_t>(Scale::inset_start * static_cast<double>(cells_));
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    bool any_rows = false;
    for (std::size_t i = 0; i < timelines_.size(); ++i) {
      if (i > 0) text += '\n';
      const Scale scale(timelines_, timelines_[i]);
      text += heading(timelines_[i], bands_[i], scale);
      for (const Band& band : bands_[i]) text += line(timelines_[i], band, scale);
      any_rows = any_rows || !bands_[i].empty();
      const bool ends_scale =
          i + 1 == timelines_.size() || timelines_[i].own_scale || timelines_[i + 1].own_scale;
      if (ends_scale && std::exchange(any_rows, false)) text += axis(scale);
      for (const std::string& part : support::wrap(timelines_[i].note, width_ - 2)) {
        text += "  " + part + '\n';
      }
    }
    return text + footer();
  }

 private:
  [[nodiscard]] std::size_t margin() const { return 2 + label_width_ + 1; }

  [[nodiscard]] double cell_ns(const Scale& scale) const {
    return static_cast<double>(scale.span().count()) / static_cast<double>(cells_);
  }

  [[nodiscard]] std::string paint(std::string_view text, std::string_view ansi) const {
    return style_.colour ? fmt::format("\x1b[{}m{}\x1b[0m", ansi, text) : std::string(text);
  }

  [[nodiscard]] std::string_view glyph(std::string_view unicode, std::string_view ascii) const {
    return style_.unicode ? unicode : ascii;
  }

  [[nodiscard]] std::string heading(const Timeline& timeline, const std::vector<Band>& bands,
                                    const Scale& scale) const {
    const std::string title = support::clip(timeline.title, width_ - 1);
    std::string rest = caption(timeline, bands, timelines_);
    if (scale.magnifies(timeline)) {
      rest += fmt::format(" (magnified {}x on the right)", scale.magnification());
    }
    std::string text = paint(title, ansi_bold) + ':';
    if (support::columns_of(title) + 2 + support::columns_of(support::printable(rest)) <= width_) {
      return text + ' ' + support::printable(rest) + '\n';
    }
    for (const std::string& part : support::wrap(rest, width_ - 2)) text += "\n  " + part;
    return text + '\n';
  }

  /// A rule, then the cells, with one colour code for each run of equal ones.
  [[nodiscard]] std::string strip(const std::vector<Cell>& cells) const {
    std::string text = paint(glyph("│", "|"), ansi_dim);
    for (std::size_t i = 0; i < cells.size();) {
      const std::optional<Activity> activity = cells[i].activity;
      std::string run;
      for (; i < cells.size() && cells[i].activity == activity; ++i) {
        any_seams_ = any_seams_ || cells[i].begins_next;
        const Look& look = look_of(activity.value_or(Activity::Kernel));
        run += !activity ? " " : cells[i].begins_next ? "[" : glyph(look.unicode, look.ascii);
      }
      text += activity ? paint(run, look_of(*activity).ansi) : run;
    }
    return text;
  }

  [[nodiscard]] std::string line(const Timeline& timeline, const Band& band,
                                 const Scale& scale) const {
    const bool magnified = scale.magnifies(timeline);
    const std::string label = support::clip(band.label, label_width_);
    std::string text =
        "  " + label + std::string(label_width_ - support::columns_of(label) + 1, ' ');
    text += strip(rasterize(band, timeline.span, cell_ns(scale), magnified ? inset_ - 1 : cells_));
    if (magnified) {
      text += strip(
          rasterize(band, timeline.span, cell_ns(scale) / scale.magnification(), cells_ - inset_));
    }
    text.erase(text.find_last_not_of(' ') + 1);
    return text + '\n';
  }

  [[nodiscard]] std::string axis(const Scale& scale) const {
    std::vector<std::string_view> rule(cells_ + 1, glyph("─", "-"));
    std::string labels;
    for (const Tick& tick : ticks(scale.span(), cells_ / 10)) {
      const auto column = static_cast<std::size_t>(
          std::lround(static_cast<double>(tick.time.count()) / cell_ns(scale)));
      rule[column] = column == 0 ? glyph("├", "+") : glyph("┬", "+");
      const std::size_t start = std::min(column, cells_ + 1 - tick.label.size());
      if (column > 0 && start <= labels.size()) continue;
      labels.resize(start, ' ');
      labels += tick.label;
    }
    std::string drawn;
    for (const std::string_view piece : rule) drawn += piece;
    const std::string indent(margin(), ' ');
    return indent + paint(drawn, ansi_dim) + '\n' + indent + paint(labels, ansi_dim) + '\n';
  }

  [[nodiscard]] std::string footer() const {
    std::string text;
    std::size_t column = 0;
    const auto add = [&](const std::string& entry, std::size_t columns) {
      if (column + 2 + columns > width_) {
        text += '\n';
        column = 0;
      }
      text += "  " + entry;
      column += 2 + columns;
    };
    for (const Look& look : legend(timelines_)) {
      add(fmt::format("{} {}", paint(glyph(look.unicode, look.ascii), look.ansi), look.name),
          2 + look.name.size());
    }
    if (any_seams_) add("[ the next begins", 17);
    for (const std::string& source : sources(timelines_)) {
      const std::string entry = '[' + support::clip(source, width_ - 4) + ']';
      add(entry, support::columns_of(entry));
    }
    return text.empty() ? text : text + '\n';
  }

  const std::vector<Timeline>& timelines_;
  TerminalStyle style_;
  std::size_t width_;
  std::vector<std::vector<Band>> bands_;
  std::size_t label_width_ = 0;
  std::size_t cells_ = 0;
  mutable bool any_seams_ = false;  ///< Known once the rows have been drawn.
  std::size_t inset_ = 0;           ///< The cell at which a magnified copy begins.
};

}  // namespace

TerminalStyle detect_terminal(int descriptor) {
  TerminalStyle style;
  const bool terminal = isatty(descriptor) != 0;
  const bool capable = terminal && environment("TERM") != "dumb";
  style.colour = capable && environment("NO_COLOR").empty();
  style.unicode = capable && locale_is_utf8();

  winsize size{};
  const long columns = std::strtol(std::string(environment("COLUMNS")).c_str(), nullptr, 10);
  if (columns > 0) {
    style.width = static_cast<std::size_t>(columns);
  } else if (terminal && ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    style.width = size.ws_col;
  }
  return style;
}

std::string to_terminal(const std::vector<Timeline>& timelines, const TerminalStyle& style) {
  return TextPicture(timelines, style).text();
}

}  // namespace streams::render
