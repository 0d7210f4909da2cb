#include "libsig/codes/projection.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/codes/projection.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Several rows at a time share each load of the vector.
template <std::size_t kRows>
HWY_INLINE void dot_rows(const std::int8_t* rows, std::span<const std::int16_t> vector,
                         std::int32_t* products) {
  const hn::CappedTag<std::int16_t, kDotStep> shorts;
  const hn::CappedTag<std::int32_t, kDotStep / 2> sums;
  const hn::Rebind<std::int8_t, decltype(shorts)> bytes;

  hn::Vec<decltype(sums)> even[kRows];
  hn::Vec<decltype(sums)> odd[kRows];
  for (std::size_t row = 0; row < kRows; ++row) {
    even[row] = odd[row] = hn::Zero(sums);
  }
  for (std::size_t at = 0; at < vector.size(); at += hn::Lanes(shorts)) {
    const auto values = hn::LoadU(shorts, vector.data() + at);
    for (std::size_t row = 0; row < kRows; ++row) {
      const auto weights = hn::PromoteTo(shorts, hn::LoadU(bytes, rows + row * vector.size() + at));
      even[row] = hn::ReorderWidenMulAccumulate(sums, weights, values, even[row], odd[row]);
    }
  }
  for (std::size_t row = 0; row < kRows; ++row) {
    products[row] = hn::GetLane(hn::SumOfLanes(sums, hn::Add(even[row], odd[row])));
  }
}

}  // namespace

void dot_all_rows(const std::int8_t* rows, std::span<const std::int16_t> vector,
                  std::span<std::int32_t> products) {
  constexpr std::size_t kTogether = 4;
  std::size_t row = 0;
  for (; row + kTogether <= products.size(); row += kTogether) {
    dot_rows<kTogether>(rows + row * vector.size(), vector, &products[row]);
  }
  for (; row < products.size(); ++row) {
    dot_rows<1>(rows + row * vector.size(), vector, &products[row]);
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(dot_all_rows);

void dot_products(const std::int8_t* rows, std::span<const std::int16_t> vector,
                  std::span<std::int32_t> products) {
  HWY_DYNAMIC_DISPATCH(dot_all_rows)(rows, vector, products);
}

}  // namespace sig
#endif
