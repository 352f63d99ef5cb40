#include <algorithm>
#include <array>
#include <cmath>

#include "rig/tune/sweeps.hpp"
#include "util/strings.hpp"
#include "util/svg.hpp"

namespace tomeglot {
namespace {

constexpr double k_width = 760;
constexpr double k_left = 64;
constexpr double k_right = k_width - 32;
constexpr double k_plot_height = 170;
constexpr double k_panel_height = 236;
constexpr double k_line_height = 20;

// For paper.
constexpr std::array k_dashes{"none", "7 4", "2 3", "10 3 2 3"};

struct ChartPoint {
  double x;
  std::optional<double> y;
};

template <auto Figure>
std::vector<ChartPoint> by_depth(const Curve& curve) {
  return transformed(curve.points, [](const DepthPoint& point) {
    return ChartPoint{static_cast<double>(point.depth), std::invoke(Figure, point.total)};
  });
}

std::optional<double> accepted_per_cent(const Timing& timing) {
  const auto share = timing.acceptance();
  return share ? std::optional(100 * *share) : std::nullopt;
}

std::vector<ChartPoint> by_slots(const Curve& curve) {
  return transformed(curve.slot_points, [](const SlotPoint& point) {
    return ChartPoint{static_cast<double>(point.slots), point.total.decode()};
  });
}

struct Panel {
  std::string_view title;
  std::vector<ChartPoint> (*points)(const Curve&);
};

constexpr std::array k_depth_panels{Panel{"Prefill, tokens a second", by_depth<&Timing::prefill>},
                                    Panel{"Decode, tokens a second", by_depth<&Timing::decode>},
                                    Panel{"Drafted tokens accepted, %", by_depth<accepted_per_cent>}};
constexpr std::array k_slot_panels{Panel{"Decode of all slots together, tokens a second", by_slots}};

std::string short_number(double number) {
  return number >= 10'000 ? fmt::format("{:g}k", number / 1000) : fmt::format("{:g}", number);
}

std::string_view colour_of(size_t curve) {
  return k_svg_colours.at(curve % k_svg_colours.size());
}

std::string stroke_of(size_t curve) {
  return fmt::format("fill='none' stroke='{}' stroke-width='2' stroke-dasharray='{}'", colour_of(curve),
                     k_dashes.at(curve % k_dashes.size()));
}

/// Nothing if no curve has such a figure.
std::string draw_panel(const Panel& panel, const std::vector<Curve>& curves, double top) {
  double farthest = 5;
  std::optional<double> highest;
  for (const Curve& curve : curves) {
    for (const auto& [x, y] : panel.points(curve)) {
      farthest = std::max(farthest, x);
      highest = std::max(highest, y);
    }
  }
  if (!highest) {
    return "";
  }
  const double step = round_step(std::max(*highest, 0.1));
  const int steps = std::max(1, static_cast<int>(std::ceil(*highest / step)));
  const double bottom = top + 28 + k_plot_height;
  const auto x_of = [&](double place) { return k_left + (k_right - k_left) * place / farthest; };
  const auto y_of = [&](double value) { return bottom - k_plot_height * value / (steps * step); };

  std::string svg = svg_label(k_left, top + 16, "font-weight='bold'", panel.title);
  for (int tick = 0; tick <= steps; ++tick) {
    const double y = y_of(tick * step);
    svg += svg_rule(k_left, y, k_right, y, tick == 0 ? "stroke='#555'" : "stroke='#e2e2e2'");
    svg += svg_label(k_left - 8, y + 4, "text-anchor='end'", short_number(tick * step));
  }
  const double x_step = round_step(farthest * 0.7);
  for (int tick = 0; tick * x_step <= farthest; ++tick) {
    const double x = x_of(tick * x_step);
    svg += svg_rule(x, bottom, x, bottom + 4, "stroke='#555'");
    svg += svg_label(x, bottom + 18, "text-anchor='middle'", short_number(tick * x_step));
  }
  for (size_t index = 0; index < curves.size(); ++index) {
    std::string corners;
    for (const auto& [place, value] : panel.points(curves[index])) {
      if (value) {
        const double x = x_of(place);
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
    body += svg_rule(k_left, top - 4, k_left + 32, top - 4, stroke_of(index));
    body += svg_label(k_left + 40, top, "", fmt::format("{}: {}", curves[index].name, curves[index].model));
  }
  top += k_line_height / 2;
  const auto draw = [&](std::span<const Panel> panels, std::string_view axis) {
    const double first = top;
    for (const Panel& panel : panels) {
      const std::string drawn = draw_panel(panel, curves, top);
      body += drawn;
      top += drawn.empty() ? 0 : k_panel_height;
    }
    if (top > first) {
      body += svg_label((k_left + k_right) / 2, top, "text-anchor='middle'", axis);
      top += k_line_height;
    }
  };
  draw(k_depth_panels, "Tokens already in the context");
  draw(k_slot_panels, "Slots at work");
  return svg_document(k_width, top, "Speed by depth of context and by slots", body);
}

}  // namespace tomeglot
