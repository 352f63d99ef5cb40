// The functions of ggml that the add-on stands in for. libllama calls them across a library boundary, where a
// preloaded definition comes first.

#include "host/say.hpp"
#include "preload/process.hpp"

namespace tomeglot::addon {

namespace {

SchedulerHook& hook_for(Scheduler* scheduler) {
  return process().hooks.get(scheduler, scheduler, process().settings, process().tally);
}

/// A server may be killed and never reach its report at exit, so there is one after 10 graphs, 100, 1000 and so on.
bool is_time_to_report(long graphs) {
  while (graphs > 10 && graphs % 10 == 0) {
    graphs /= 10;
  }
  return graphs == 10;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void ggml_backend_sched_set_eval_callback(Scheduler* scheduler, EvalCallback callback, void* state) {
  if (process().is_active) {
    hook_for(scheduler).remember_callback(callback, state);
  }
  ggml().backend_sched_set_eval_callback(scheduler, callback, state);
}

bool ggml_backend_sched_alloc_graph(Scheduler* scheduler, Graph* graph) {
  if (process().is_active) {
    hook_for(scheduler).inspect_before_allocation(graph);
  }
  return ggml().backend_sched_alloc_graph(scheduler, graph);
}

Status ggml_backend_sched_graph_compute_async(Scheduler* scheduler, Graph* graph) {
  if (!process().is_active) {
    return ggml().backend_sched_graph_compute_async(scheduler, graph);
  }
  const Status status = hook_for(scheduler).compute(graph, Process::fills_head_cache);
  if (is_time_to_report(process().tally.ran_graph())) {
    say(process().tally.report());
  }
  return status;
}

void ggml_backend_sched_free(Scheduler* scheduler) {
  process().hooks.erase(scheduler);
  ggml().backend_sched_free(scheduler);
}
}
#pragma GCC visibility pop

}  // namespace tomeglot::addon
