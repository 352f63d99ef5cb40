#include "serving/benchmark.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "llm/client.hpp"
#include "project/source.hpp"
#include "serving/rig_setup.hpp"

namespace tomeglot {
namespace {

std::string text_to_read(const fs::path& book, const Settings& settings) {
  constexpr size_t k_enough = 2 * k_mebibyte;
  if (book.empty()) {
    return std::string(sample_page());
  }
  const Source source = read_source(book, settings.encoding);
  check_chapters(source, settings.pipeline.chapters);
  std::string text;
  for (const Unit& unit : source.book().units) {
    if (unit.skipped.empty() && settings.pipeline.chapters.contains(unit.chapter) && text.size() < k_enough) {
      text += plain_text(unit.text) + "\n";
    }
  }
  return text;
}

/// One way to run a server of the plan.
struct Variant {
  std::string name;
  ServerOptions options;
};

std::vector<Variant> variants_of(const PlannedServer& server, const BenchJob& job) {
  std::vector<Variant> variants{{server.name(), server.options}};
  variants[0].options.ngram = false;  // a deep prompt repeats the book, and would be copied
  if (!server.options.addon.empty()) {
    variants.push_back({server.name() + " without the add-on", variants[0].options});
    variants.back().options.addon.clear();
  }
  if (job.compare_mtp && server.options.mtp_depth > 0) {
    variants.push_back({server.name() + " without MTP", variants[0].options});
    variants.back().options.mtp_depth = 0;
  }
  return variants;
}

class Bench {
 public:
  Bench(const BenchJob& job, const Settings& settings, Observer& observer)
      : m_job(job),
        m_settings(settings),
        m_observer(observer),
        m_sweep{text_to_read(job.book, settings), settings.to ? settings.to->name : "Russian", job.depths, job.runs} {}

  std::vector<Curve> measure_named_servers() {
    std::vector<Curve> curves;
    for (Assignment assignment : m_settings.assignments) {
      const std::string& url = assignment.endpoint.url;
      if (!url.empty() && std::ranges::count(curves, url, &Curve::name) == 0) {
        assignment.endpoint.dialect = DialectName::llama;
        Curve& curve = curves.emplace_back(Curve{url});
        if (const auto done = measure(curve, assignment.endpoint, assignment.options); !done) {
          curve.failure = done.error().message;
        }
      }
    }
    return curves;
  }

  std::vector<Curve> measure_rig() {
    const Rig rig = for_own_use(prepare_rig(m_settings.rig, m_observer));
    std::vector<Curve> curves;
    for (const PlannedServer& server : rig.plan.originals()) {
      const LaunchContext launch_context = launch_context_of(server, rig, m_settings);
      const RequestOptions request_options{.sampling = server.options.sampling,
                                           .timeout = launch_context.patience.count()};
      for (const auto& [name, options] : variants_of(server, m_job)) {
        Curve& curve = curves.emplace_back(Curve{name, path_text(options.model.filename())});
        m_observer.notice(fmt::format("Loading the {}, {}", name, curve.model));
        ServerProcess process(options, launch_context);
        if (const auto started = process.start(m_cancellation); !started) {
          curve.failure = "llama-server " + started.error();
        } else if (const auto done = measure(curve, endpoint_of(options), request_options); !done) {
          curve.failure = "llama-server " + process.explain(done.error());
        }
        m_cancellation.throw_if_cancelled();
      }
    }
    return curves;
  }

 private:
  Attempt<void> measure(Curve& curve, const Endpoint& endpoint, const RequestOptions& request_options) {
    m_sweep.sampling = request_options.sampling;
    auto done = connect_to(endpoint, m_cancellation).and_then([&](const std::unique_ptr<Model>& model) {
      curve.model = model->name();
      curve.context = static_cast<int64_t>(model->context_tokens());
      const Meter meter(endpoint, Seconds(request_options.timeout), m_cancellation);
      return sweep_depths(meter, curve.context, m_sweep, [&](const DepthPoint& point) { take(curve, point); })
          .and_then([&] { return measure_slots(curve, meter, static_cast<int64_t>(model->slots())); });
    });
    m_cancellation.throw_if_cancelled();
    return done;
  }

  Attempt<void> measure_slots(Curve& curve, const Meter& meter, int64_t slots) const {
    if (slots == 1) {
      return {};
    }
    return affordable_depth(meter, slots, curve.context, m_sweep).and_then([&](int64_t depth) {
      curve.slot_depth = depth;
      return sweep_slots(meter, slot_counts_up_to(slots), depth, m_sweep, [&](const SlotPoint& point) {
        curve.slot_points.push_back(point);
        m_observer.notice(fmt::format("{} with {} at work: decode {:.1f} tokens a second", curve.name,
                                      count_of(point.slots, "slot"), point.total.decode()));
      });
    });
  }

  void take(Curve& curve, const DepthPoint& point) const {
    curve.points.push_back(point);
    const bool read_it_all = point.total.cached < point.depth * m_job.runs / 2;
    m_observer.notice(
        fmt::format("{} at depth {}: prefill {:.0f}, decode {:.1f} tokens a second{}", curve.name, point.depth,
                    point.total.prefill(), point.total.decode(),
                    read_it_all ? ". It did not use its cache, so that prefill is the mean up to here" : ""));
  }

  const BenchJob& m_job;
  const Settings& m_settings;
  Observer& m_observer;
  SweepOptions m_sweep;
  Cancellation m_cancellation;
};

}  // namespace

std::vector<Curve> bench_rig(const BenchJob& job, const Settings& settings, Observer& observer) {
  Bench bench(job, settings, observer);
  if (!names_a_server(settings)) {
    return bench.measure_rig();
  }
  if (job.compare_mtp) {
    throw InputError("--compare-mtp has to restart the server, so it cannot use a URL");
  }
  return bench.measure_named_servers();
}

}  // namespace tomeglot
