#pragma once

#include <cstddef>

namespace tomeglot {

/// An estimate with its 95% interval.
struct Margin {
  double value;
  double low;
  double high;
};

/// So many of so many.
struct Proportion {
  size_t count = 0;
  size_t total = 0;

  void add(bool counts) {
    count += counts ? 1 : 0;
    ++total;
  }

  /// Wilson's interval, which holds for small samples and for shares of 0 and 1. With no sample it is 0 to 1.
  Margin margin() const;
};

/// Of two separate samples, by Newcombe's method.
Margin difference_between(const Margin& first, const Margin& second);

}  // namespace tomeglot
