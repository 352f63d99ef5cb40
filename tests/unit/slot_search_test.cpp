#include "dispatch/slot_search.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

namespace tomeglot {
namespace {

/// Where the search ends on a server that writes `speed(slots)` tokens a second.
size_t slots_found(const std::function<double(double)>& speed) {
  SlotSearch search;
  while (!search.is_over()) {
    search.count(static_cast<size_t>(speed(static_cast<double>(search.slots()))), Seconds(1));
  }
  return search.slots();
}

TEST(SlotSearch, EndsWithAsManyAsPay) {
  EXPECT_EQ(slots_found([](double /*slots*/) { return 40; }), 1U);
  EXPECT_EQ(slots_found([](double slots) { return 40 * std::min(slots, 4.0); }), 4U);
  EXPECT_EQ(slots_found([](double slots) { return 40 * std::pow(slots, 0.1); }), 1U);
  EXPECT_EQ(slots_found([](double slots) { return 40 * std::sqrt(slots); }), SlotSearch::k_most);
}

TEST(SlotSearch, StepsBackOnceFromARefusal) {
  SlotSearch search;
  search.step_back();
  EXPECT_FALSE(search.is_over());
  while (search.slots() < 8) {
    search.count(100 * search.slots(), Seconds(1));
  }
  search.step_back();
  search.step_back();
  EXPECT_EQ(search.slots(), 4U);
  EXPECT_TRUE(search.is_over());
}

}  // namespace
}  // namespace tomeglot
