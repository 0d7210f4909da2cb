#include "client/cli/output/curves.hpp"

#include <fmt/format.h>

#include <array>

namespace akin::cli {
namespace {

// The plot inside the chart, in the SVG's units.
constexpr double kPlotLeft = 64;
constexpr double kPlotTop = 24;
constexpr double kPlotWidth = 672;
constexpr double kPlotHeight = 400;
constexpr double kLabelRoom = 56;
constexpr int kGridSteps = 5;

double chart_x(double recall) {
  return kPlotLeft + recall * kPlotWidth;
}

double chart_y(double precision) {
  return kPlotTop + (1 - precision) * kPlotHeight;
}

/// Okabe and Ito's colours, which colour-blind readers can tell apart, and then the same in dashes.
std::string stroke(std::size_t ranking) {
  constexpr std::array kColours = {"#0072b2", "#e69f00", "#009e73",
                                   "#cc79a7", "#d55e00", "#56b4e9"};
  return fmt::format(R"(stroke="{}" stroke-dasharray="{}")", kColours[ranking % kColours.size()],
                     ranking < kColours.size() ? "none" : "6 4");
}

std::string grid() {
  const auto line = [](double x1, double y1, double x2, double y2) {
    return fmt::format(R"(<line x1="{:.0f}" y1="{:.0f}" x2="{:.0f}" y2="{:.0f}"/>)", x1, y1, x2,
                       y2);
  };
  const auto label = [](double x, double y, int angle, const std::string& text) {
    return fmt::format(
        "<text transform=\"translate({:.0f} {:.0f}) rotate({})\" "
        "text-anchor=\"middle\">{}</text>\n",
        x, y, angle, text);
  };

  std::string markup;
  for (int step = 0; step <= kGridSteps; ++step) {
    const double value = static_cast<double>(step) / kGridSteps;
    const std::string text = fmt::format("{:.1f}", value);
    markup += line(chart_x(value), chart_y(0), chart_x(value), chart_y(1));
    markup += line(chart_x(0), chart_y(value), chart_x(1), chart_y(value));
    markup += label(chart_x(value), chart_y(0) + 20, 0, text);
    markup += label(chart_x(0) - 18, chart_y(value) + 4, 0, text);
  }
  return markup + label(chart_x(0.5), chart_y(0) + 42, 0, "Recall") +
         label(chart_x(0) - 42, chart_y(0.5), -90, "Precision");
}

std::string chart(const std::vector<RankingQuality>& rankings) {
  std::string markup = fmt::format(
      R"(<svg class="chart" viewBox="0 0 {} {}" role="img" aria-label="Precision by recall">{})",
      chart_x(1) + kPlotTop, chart_y(0) + kLabelRoom, grid());
  for (std::size_t index = 0; index < rankings.size(); ++index) {
    markup += fmt::format("<polyline {} points=\"", stroke(index));
    for (const CurvePoint& point : rankings[index].curve) {
      markup += fmt::format("{:.1f},{:.1f} ", chart_x(point.recall), chart_y(point.precision));
    }
    markup += fmt::format("\"><title>{}</title></polyline>\n", escape_markup(rankings[index].by));
  }
  return markup + "</svg>\n";
}

std::string legend(const std::vector<RankingQuality>& rankings) {
  std::string markup = "<table>\n<tr><th>Ranking</th>";
  for (const PrecisionAt& at : rankings.at(0).precision) {
    markup += fmt::format("<th>P@{}</th>", at.k);
  }
  markup += "<th>mAP</th></tr>\n";

  for (std::size_t index = 0; index < rankings.size(); ++index) {
    markup += fmt::format(
        R"(<tr><td><svg width="28" height="10"><polyline {} points="0,5 28,5"/></svg>{}</td>)",
        stroke(index), escape_markup(rankings[index].by));
    for (const PrecisionAt& at : rankings[index].precision) {
      markup += fmt::format("<td>{:.3f}</td>", at.precision);
    }
    markup += fmt::format("<td>{:.3f}</td></tr>\n", rankings[index].map);
  }
  return markup + "</table>\n";
}

}  // namespace

void write_curves(Page& page, const std::string& subtitle, const Evaluation& evaluation) {
  page.begin("Ranking quality", subtitle);
  page.write("<h2>Precision by recall</h2>\n" + chart(evaluation.rankings));
  page.write("<h2>Precision of the first matches</h2>\n" + legend(evaluation.rankings));
  page.finish();
}

}  // namespace akin::cli
