#include "cuda_on_cpu.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include <stdexcept>
#include <utility>
#include <vector>

namespace {

namespace context = boost::context;

constexpr unsigned k_warp = 32;

struct Thread {
  context::fiber body;
  context::fiber scheduler;
  float offered = 0;
};

struct Barrier {
  unsigned waiting = 0;
  unsigned round = 0;
  int votes = 0;
  int result = 0;
};

std::vector<Thread> block_threads;
std::vector<Barrier> warp_barriers;
Barrier block_barrier;
long arrivals = 0;

int wait_at(Barrier& barrier, std::size_t threads, int vote) {
  ++arrivals;
  const unsigned round = barrier.round;
  barrier.votes |= vote;
  if (++barrier.waiting == threads) {
    barrier = {.round = round + 1, .result = barrier.votes};
  }
  Thread& self = block_threads[threadIdx.x];
  while (barrier.round == round) {
    self.scheduler = std::move(self.scheduler).resume();
  }
  return barrier.result;
}

void run_block(int threads, const std::function<void()>& kernel) {
  static context::pooled_fixedsize_stack stacks(std::size_t{64} << 10);
  block_threads = std::vector<Thread>(threads);
  warp_barriers.assign(threads / k_warp, {});
  for (Thread& thread : block_threads) {
    thread.body = context::fiber(std::allocator_arg, stacks, [&](context::fiber&& scheduler) {
      thread.scheduler = std::move(scheduler);
      kernel();
      ++arrivals;
      return std::move(thread.scheduler);
    });
  }
  // A warp goes as far as it can before the next one starts.
  const auto advance_warp = [](unsigned first) {
    const long before = arrivals;
    for (threadIdx.x = first; threadIdx.x < first + k_warp; ++threadIdx.x) {
      if (context::fiber& body = block_threads[threadIdx.x].body) {
        body = std::move(body).resume();
      }
    }
    return arrivals != before;
  };
  for (long before = -1; std::exchange(before, arrivals) != arrivals;) {
    for (unsigned first = 0; first < block_threads.size(); first += k_warp) {
      while (advance_warp(first)) {
      }
    }
  }
  if (std::ranges::any_of(block_threads, [](const Thread& thread) { return static_cast<bool>(thread.body); })) {
    throw std::logic_error("not every thread reached a barrier");
  }
}

}  // namespace

int __syncthreads_or(int vote) {
  return wait_at(block_barrier, block_threads.size(), vote);
}

float __shfl_xor_sync(unsigned /*lanes*/, float value, int distance) {
  Barrier& barrier = warp_barriers[threadIdx.x / k_warp];
  block_threads[threadIdx.x].offered = value;
  wait_at(barrier, k_warp, 0);
  const float received = block_threads[threadIdx.x ^ distance].offered;
  wait_at(barrier, k_warp, 0);
  return received;
}

void run_on_cpu(dim3 blocks, int threads, const std::function<void()>& kernel) {
  gridDim = blocks;
  for (unsigned index = 0; index < blocks.x * blocks.y * blocks.z; ++index) {
    blockIdx = dim3(index % blocks.x, index / blocks.x % blocks.y, index / blocks.x / blocks.y);
    run_block(threads, kernel);
  }
}
