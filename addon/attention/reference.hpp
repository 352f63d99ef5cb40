#pragma once

#include <vector>

#include "attention/attention.hpp"

namespace tomeglot::addon {

Half to_half(float value);
float to_float(Half value);

/// Rounds 32 floats to q8_0.
Block quantize(const float* values);

enum class Queries { rounded, exact };

/// The plain definition of one row of attention, in float64. With exact queries it is the truth that stock and the
/// kernels both approximate.
void attend_plainly(const Attention& attention, int sequence, int kv_head, int row, Queries queries);

/// The same for all rows.
void attend_plainly(const Attention& attention, Queries queries);

/// |actual - expected| / |expected| in the L2 norm. Infinite when either holds a NaN.
double relative_error(const std::vector<float>& actual, const std::vector<float>& expected);

}  // namespace tomeglot::addon
