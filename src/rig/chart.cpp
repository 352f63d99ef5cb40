#include "rig/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "llm/server_errors.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr double k_width = 760;
constexpr double k_left = 64;
constexpr double k_right = k_width - 32;
constexpr double k_plot_height = 170;
constexpr double k_panel_height = 236;
constexpr double k_line_height = 20;

// Okabe and Ito's colours, which the colour-blind can tell apart. The dashes are for paper.
constexpr std::array k_colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
constexpr std::array k_dashes{"none", "7 4", "2 3", "10 3 2 3"};

struct Panel {
  std::string_view title;
  std::optional<double> (*value)(const Timing&);
};

constexpr std::array k_panels{
    Panel{"Prefill, tokens a second", [](const Timing& timing) { return std::optional(timing.prefill()); }},
    Panel{"Decode, tokens a second", [](const Timing& timing) { return std::optional(timing.decode()); }},
    Panel{"Drafted tokens accepted, %",
          [](const Timing& timing) {
            return timing.acceptance() ? std::optional(100 * *timing.acceptance()) : std::nullopt;
          }},
};

/// The least of 1, 2 or 5 times a power of ten that reaches `top` in five steps.
double round_step(double top) {
  const double power = std::pow(10, std::floor(std::log10(top / 5)));
  for (const double multiple : {1, 2, 5}) {
    if (5 * multiple * power >= top) {
      return multiple * power;
    }
  }
  return 10 * power;
}

std::string short_number(double number) {
  return number >= 10'000 ? fmt::format("{:g}k", number / 1000) : fmt::format("{:g}", number);
}

std::string label(double x, double y, std::string_view style, std::string_view text) {
  const std::string escaped = replace_all(replace_all(printable(text, ""), "&", "&amp;"), "<", "&lt;");
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, style, replace_all(escaped, ">", "&gt;"));
}

std::string rule(double x1, double y1, double x2, double y2, std::string_view style) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' {}/>\n", x1, y1, x2, y2, style);
}

std::string_view colour_of(size_t curve) {
  return k_colours.at(curve % k_colours.size());
}

std::string stroke_of(size_t curve) {
  return fmt::format("fill='none' stroke='{}' stroke-width='2' stroke-dasharray='{}'", colour_of(curve),
                     k_dashes.at(curve % k_dashes.size()));
}

/// Nothing if no curve has such a figure.
std::string draw_panel(const Panel& panel, const std::vector<Curve>& curves, double top) {
  double deepest = 5;
  std::optional<double> highest;
  for (const Curve& curve : curves) {
    for (const auto& [depth, total] : curve.points) {
      deepest = std::max(deepest, static_cast<double>(depth));
      highest = std::max(highest, panel.value(total));
    }
  }
  if (!highest) {
    return "";
  }
  const double step = round_step(std::max(*highest, 0.1));
  const int steps = std::max(1, static_cast<int>(std::ceil(*highest / step)));
  const double bottom = top + 28 + k_plot_height;
  const auto x_of = [&](double depth) { return k_left + (k_right - k_left) * depth / deepest; };
  const auto y_of = [&](double value) { return bottom - k_plot_height * value / (steps * step); };

  std::string svg = label(k_left, top + 16, "font-weight='bold'", panel.title);
  for (int tick = 0; tick <= steps; ++tick) {
    const double y = y_of(tick * step);
    svg += rule(k_left, y, k_right, y, tick == 0 ? "stroke='#555'" : "stroke='#e2e2e2'");
    svg += label(k_left - 8, y + 4, "text-anchor='end'", short_number(tick * step));
  }
  const double depth_step = round_step(deepest * 0.7);
  for (int tick = 0; tick * depth_step <= deepest; ++tick) {
    const double x = x_of(tick * depth_step);
    svg += rule(x, bottom, x, bottom + 4, "stroke='#555'");
    svg += label(x, bottom + 18, "text-anchor='middle'", short_number(tick * depth_step));
  }
  for (size_t index = 0; index < curves.size(); ++index) {
    std::string corners;
    for (const auto& [depth, total] : curves[index].points) {
      if (const auto value = panel.value(total)) {
        const double x = x_of(static_cast<double>(depth));
        corners += fmt::format("{:.1f},{:.1f} ", x, y_of(*value));
        svg += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'/>\n", x, y_of(*value), colour_of(index));
      }
    }
    svg += corners.empty() ? "" : fmt::format("<polyline points='{}' {}/>\n", trim(corners), stroke_of(index));
  }
  return svg;
}

}  // namespace

std::string draw_chart(const std::vector<Curve>& curves) {
  std::string body;
  double top = 8;
  for (size_t index = 0; index < curves.size(); ++index) {
    top += k_line_height;
    body += rule(k_left, top - 4, k_left + 32, top - 4, stroke_of(index));
    body += label(k_left + 40, top, "", fmt::format("{}: {}", curves[index].name, curves[index].model));
  }
  top += k_line_height / 2;
  for (const Panel& panel : k_panels) {
    const std::string drawn = draw_panel(panel, curves, top);
    body += drawn;
    top += drawn.empty() ? 0 : k_panel_height;
  }
  body += label((k_left + k_right) / 2, top, "text-anchor='middle'", "Tokens already in the context");
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='13' fill='#222'>\n<title>Speed by depth of context</title>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{2}</svg>\n",
      k_width, top + k_line_height, body);
}

}  // namespace tomeglot
