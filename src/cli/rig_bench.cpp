#include <iostream>

#include "cli/rig_commands.hpp"
#include "cli/status_line.hpp"
#include "platform/system.hpp"
#include "rig/tune/sweeps.hpp"
#include "serving/benchmark.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_bench_help =
    R"(With no URL it starts the rig's servers. With no book it reads a built-in page.

Examples:
  tomeglot rig bench book.epub --model qwen.gguf --compare-mtp --chart speed.svg
  tomeglot rig bench gpu:8080 --depths 0,8192,32768 --json)";

struct BenchArguments {
  RigArguments rig;
  std::vector<std::string> book_and_urls;
  std::string depths;
  fs::path chart;
  int runs = 3;
  bool compare_mtp = false;
};

std::vector<int64_t> parse_depths(const std::string& list) {
  std::vector<int64_t> depths;
  for (const std::string_view item : list.empty() ? std::vector<std::string_view>() : split(list, ',')) {
    const auto depth = parse_number<uint32_t>(trim(item));
    if (!depth) {
      throw InputError("--depths: expected numbers of tokens such as 0,8192,32768, not '{}'", list);
    }
    depths.push_back(*depth);
  }
  return depths;
}

bool is_url(const std::string& word) {
  const std::string_view port = split(split(word, ':').back(), '/').front();
  return !fs::exists(to_path(word)) && (contains(word, "://") || (contains(word, ":") && parse_number<int>(port)));
}

std::string table_of(const Curve& curve) {
  const auto row = [](const auto&... cells) { return fmt::format("{:>9}{:>14}{:>13}{:>17}\n", cells...); };
  std::string text =
      tidy_line(fmt::format("{}: {}, with {} tokens of context", curve.name, curve.model, curve.context));
  text += "\n" + row("Depth", "Prefill t/s", "Decode t/s", "Drafts accepted");
  for (const auto& [depth, total] : curve.points) {
    const auto accepted = total.acceptance();
    text += row(depth, fmt::format("{:.1f}", total.prefill()), fmt::format("{:.1f}", total.decode()),
                accepted ? fmt::format("{:.0f}%", *accepted * 100) : "-");
  }
  if (!curve.slot_points.empty()) {
    text += "\n" + row("Slots", "Each, t/s", "All, t/s", fmt::format("At depth {}", curve.slot_depth));
  }
  for (const auto& [slots, total] : curve.slot_points) {
    text +=
        fmt::format("{:>9}{:>14.1f}{:>13.1f}\n", slots, total.decode() / static_cast<double>(slots), total.decode());
  }
  return text;
}

std::string curves_json(const std::vector<Curve>& curves) {
  Json servers = Json::array();
  for (const Curve& curve : curves) {
    const auto point_json = [](const DepthPoint& point) { return with_speeds({{"depth", point.depth}}, point.total); };
    const auto slots_json = [&](const SlotPoint& point) {
      return with_speeds({{"slots", point.slots}, {"depth", curve.slot_depth}}, point.total);
    };
    servers.push_back({{"name", curve.name},
                       {"model", curve.model},
                       {"context", curve.context},
                       {"points", array_of(curve.points, point_json)},
                       {"slots", array_of(curve.slot_points, slots_json)},
                       {"error", curve.failure.empty() ? Json() : Json(curve.failure)}});
  }
  return to_text({{"servers", servers}}, 2) + "\n";
}

ExitCode run_rig_bench(const BenchArguments& arguments) {
  BenchJob job{"", parse_depths(arguments.depths), arguments.runs, arguments.compare_mtp};
  RawSettings flags = arguments.rig.settings;
  for (const std::string& word : arguments.book_and_urls) {
    if (is_url(word)) {
      flags.try_emplace("translator.url", RawSetting{.origin = "URL"}).first->second.values.push_back(word);
    } else if (job.book.empty()) {
      job.book = to_path(word);
    } else {
      throw InputError("{}: only one book is read, and this is not a URL such as gpu:8080", word);
    }
  }
  if (!arguments.chart.empty()) {
    if (extension_of(arguments.chart) != ".svg") {
      throw InputError("--chart: the chart is an SVG picture, so its name has to end in .svg");
    }
    require_writable(arguments.chart);
  }
  const Settings settings = load_settings(flags, current_environment(), arguments.rig.config);
  cancel_on_signals();
  stay_awake();
  StatusLine status(arguments.rig.yes);
  const std::vector<Curve> curves = bench_rig(job, settings, status);

  std::vector<Curve> measured;
  std::vector<std::string> tables;
  bool is_whole = true;
  for (const Curve& curve : curves) {
    if (!curve.points.empty()) {
      measured.push_back(curve);
      tables.push_back(table_of(curve));
    }
    if (!curve.failure.empty()) {
      report_error(Error("cannot measure {}{}: {}", curve.name, curve.points.empty() ? "" : " further", curve.failure));
      is_whole = false;
    }
  }
  std::cout << (arguments.rig.json ? curves_json(curves) : join(tables, "\n"));
  if (measured.empty()) {
    return ExitCode::failed;
  }
  if (!arguments.chart.empty()) {
    write_file_atomically(arguments.chart, draw_chart(measured));
  }
  return is_whole ? ExitCode::done : ExitCode::incomplete;
}

}  // namespace

void add_rig_bench(CliCommand& rig) {
  CliCommand command = rig.add_command("bench", "Measure speed at each depth of context, and with more and more slots");
  BenchArguments& arguments = command.runs(run_rig_bench);
  SettingFlags flags = add_planning_flags(command, arguments.rig, k_bench_help);
  command.argument("BOOK_OR_URL", arguments.book_and_urls, "The text to read, and running llama-servers to measure",
                   Need::optional);
  flags.add("--to", "to", "LANG", "The language to translate into (default: ru)");
  flags.add("--translator", "translator.url", "URL", "A running llama-server, with the translator's key");
  flags.add("--proofreader", "proofreader.url", "URL", "The same, with the proofreader's key");
  command.option("--depths", arguments.depths, "LIST", "In tokens: 0,8192 (default: doublings, to the full context)");
  command.option("--runs", arguments.runs, {1, 100}, "At each depth (default: 3)");
  command.flag("--compare-mtp", arguments.compare_mtp, "Also measure without MTP");
  command.option("--chart", arguments.chart, "FILE", "Draw a chart, as SVG");
  add_yes(command, arguments.rig.yes);
}

}  // namespace tomeglot
