/// @file
/// The SVG image, and the web page as text. browse.bats tries the page in a browser.
#include <gmock/gmock.h>

#include "render/html.hpp"
#include "render/svg.hpp"
#include "sketch.hpp"

namespace streams::render {
namespace {

using test::Sketch;
using testing::HasSubstr;
using testing::Not;

trace::Trace awkward_trace() {
  Sketch sketch(1);
  sketch.kernel(1, 0, 1000, test::awkward_name);
  sketch.trace.streams[1].name = test::awkward_name;
  sketch.trace.origin.profile = test::awkward_name;
  return sketch.finish();
}

TEST(Svg, PlacesBarsOnOneScale) {
  Sketch whole(1);
  whole.kernel(1, 0, 1000);
  Sketch half(1);
  half.kernel(1, 250, 500);
  const std::string svg =
      to_svg({make_timeline(whole.finish(), "whole"), make_timeline(half.finish(), "half")});
  // The plot runs from x = 148 to 840, and a wide bar stops one pixel short.
  EXPECT_THAT(svg, testing::ContainsRegex("d=\"M148 [0-9.]+H839\""));
  EXPECT_THAT(svg, testing::ContainsRegex("d=\"M321 [0-9.]+H493\""));
}

TEST(Svg, HasALegendOfWhatOccursAndSaysThatItIsSimulated) {
  Sketch sketch(1);
  sketch.download(1, 0, 10);
  const std::string svg = to_svg({make_timeline(sketch.finish(), "")});
  EXPECT_THAT(svg, HasSubstr(">host calls CUDA</text>"));
  EXPECT_THAT(svg, Not(HasSubstr(">kernel</text>")));
  EXPECT_THAT(svg, HasSubstr(">simulated, profile reference</text>"));
}

TEST(Svg, BarsThatNoPixelCouldTellApartAreMerged) {
  Sketch sketch(10);
  for (int i = 0; i < 20'000; ++i) sketch.kernel(1 + (i % 10), i, i + 5);
  EXPECT_LT(to_svg({make_timeline(sketch.finish(), "")}).size(), 10'000U);
}

TEST(Svg, AStreamThatMostlyIdlesBetweenTinyKernelsIsPale) {
  const auto kernels_of = [](int length) {
    Sketch sketch(1);
    for (int i = 0; i < 2000; ++i) {
      sketch.host_at(10 * i);
      sketch.kernel(1, 10 * i, (10 * i) + length);
    }
    return to_svg({make_timeline(sketch.finish(), "")});
  };
  const std::string pale_kernels = R"(stroke="#1fb286" stroke-width="16" opacity)";
  EXPECT_THAT(kernels_of(2), HasSubstr(pale_kernels));
  EXPECT_THAT(kernels_of(9), Not(HasSubstr(pale_kernels)));
}

TEST(Svg, NamesStayText) {
  Timeline timeline = make_timeline(awkward_trace(), test::awkward_name);
  timeline.note = test::awkward_name;
  const std::string svg = to_svg({timeline});
  EXPECT_THAT(svg, HasSubstr("&lt;img src=x&gt; &amp;"));
  EXPECT_THAT(svg, Not(HasSubstr("<img")));
  EXPECT_THAT(svg, Not(HasSubstr("</scr")));
  EXPECT_THAT(svg, Not(HasSubstr("\x1b")));
}

TEST(Html, NamesStayText) {
  const trace::Trace trace = awkward_trace();
  const std::string& name = test::awkward_name;
  const Overlay overlay{
      name, {{name, name, name, name, name, name, 1, {}}}, {{{}, {}, name}}, {}, {name}, {name}};
  const std::string html = to_html(trace, make_timeline(trace, name), overlay);
  EXPECT_THAT(html, Not(HasSubstr("<img")));
  EXPECT_THAT(html, Not(HasSubstr("\x1b")));
}

TEST(Html, ItemsBecomeBarNumbersAndThoseNotDrawnBecomeMinusOne) {
  const trace::Trace trace = awkward_trace();
  Overlay overlay;
  overlay.critical_path = {OperationIndex{0}, trace::CallId{0}, OperationIndex{7}, {}};
  EXPECT_THAT(to_html(trace, make_timeline(trace, ""), overlay),
              HasSubstr(R"("criticalPath":[1,0,-1,-1])"));
}

TEST(Html, NeedsNoOtherFile) {
  const trace::Trace trace = Sketch(0).finish();
  const std::string html = to_html(trace, make_timeline(trace, ""));
  for (const char* reference : {"src=", "href=", "url(", "://", "{{data}}"}) {
    EXPECT_THAT(html, Not(HasSubstr(reference)));
  }
}

}  // namespace
}  // namespace streams::render
