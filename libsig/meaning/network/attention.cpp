#include "libsig/meaning/network/attention.hpp"

#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/meaning/network/attention.cpp"
#include <hwy/foreach_target.h>

#include "libsig/meaning/network/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

/// Sets kTileRows lines of `out` to sums of `count` of `lines`, a multiple of kPanel.
/// `factor(row, start, at)` is the weight of line `start + at` in line `row` of the result.
template <typename Factor>
HWY_INLINE void combine_lines(const Line* lines, std::size_t count, const Factor& factor,
                              Line* out) {
  for (std::size_t lane = 0; lane < kPanel; lane += kTileLanes) {
    Vector sums[kTileRows][kTileVectors];
    for (auto& row : sums) {
      std::fill_n(row, kTileVectors, all(0));
    }

    for (std::size_t start = 0; start < count; start += kPanel) {
#pragma GCC unroll 4
      for (std::size_t at = 0; at < kPanel; ++at) {
        for (std::size_t y = 0; y < kTileRows; ++y) {
          const Vector weight = all(factor(y, start, at));
          for (std::size_t x = 0; x < kTileVectors; ++x) {
            sums[y][x] = hn::MulAdd(weight, load(&lines[start + at][lane + x * kStep]), sums[y][x]);
          }
        }
      }
    }

    for (std::size_t y = 0; y < kTileRows; ++y) {
      for (std::size_t x = 0; x < kTileVectors; ++x) {
        store(sums[y][x], &out[y][lane + x * kStep]);
      }
    }
  }
}

/// Sets a line of `out` for each lane of `rows`: its dot products with the lanes of `tokens`.
HWY_NOINLINE void multiply_panels(const Line* rows, const Line* tokens, std::size_t width,
                                  Line* out) {
  for (std::size_t first = 0; first < kPanel; first += kTileRows) {
    const auto factor = [&](std::size_t row, std::size_t start, std::size_t at) {
      return rows[start + at][first + row];
    };
    combine_lines(tokens, width, factor, out + first);
  }
}

/// Sets a head's lines of `out` to its values, weighted by a line of `weights` for each token.
HWY_NOINLINE void mix_values(const Tokens& values, std::size_t head, const Line* weights,
                             Line* out) {
  const std::size_t width = values.width();
  for (std::size_t first = head; first < head + kHeadWidth; first += kTileRows) {
    const Line* features = values.panel(0) + first;
    const auto factor = [&](std::size_t row, std::size_t start, std::size_t at) {
      return features[start / kPanel * width + row][at];
    };
    combine_lines(weights, values.panels() * kPanel, factor, out + first);
  }
}

/// Turns each lane of `scores`, a line for each key, into weights that add up to one, and adds
/// them to `received`.
HWY_INLINE void softmax(std::span<const float> sizes, Line* scores, Line* received) {
  const Vector scale = all(std::numbers::log2e / std::sqrt(kHeadWidth));

  for (std::size_t lane = 0; lane < kPanel; lane += kStep) {
    Vector highest = load(&scores[0][lane]);
    for (std::size_t key = 1; key < sizes.size(); ++key) {
      highest = hn::Max(highest, load(&scores[key][lane]));
    }

    Vector total = all(0);
    for (std::size_t key = 0; key < sizes.size(); ++key) {
      const Vector exponent = hn::Mul(hn::Sub(load(&scores[key][lane]), highest), scale);
      const Vector weight = hn::Mul(power_of_two(exponent), all(sizes[key]));
      store(weight, &scores[key][lane]);
      total = hn::Add(total, weight);
    }

    const Vector factor = hn::Div(all(1), total);
    for (std::size_t key = 0; key < sizes.size(); ++key) {
      const Vector weight = hn::Mul(load(&scores[key][lane]), factor);
      store(weight, &scores[key][lane]);
      store(hn::Add(load(&received[key][lane]), weight), &received[key][lane]);
    }
  }
}

}  // namespace

void multiply_all_panels(std::span<const Line> rows, const Tokens& tokens, Tokens& products) {
  const std::size_t width = tokens.width();
  products.reshape(tokens.count(), rows.size() / width * kPanel);
  for (std::size_t row = 0; row < products.width(); row += kPanel) {
    for (std::size_t panel = 0; panel < tokens.panels(); ++panel) {
      multiply_panels(&rows[row / kPanel * width], tokens.panel(panel), width,
                      products.panel(panel) + row);
    }
  }
}

void attend_by_heads(const Tokens& queries, const Tokens& keys, const Tokens& values,
                     std::span<const float> sizes, Tokens& mixed, Tokens& received) {
  std::vector<Line> scores(keys.panels() * kPanel);
  for (std::size_t head = 0; head < keys.width(); head += kHeadWidth) {
    for (std::size_t panel = 0; panel < queries.panels(); ++panel) {
      for (std::size_t other = 0; other < keys.panels(); ++other) {
        multiply_panels(keys.panel(other) + head, queries.panel(panel) + head, kHeadWidth,
                        &scores[other * kPanel]);
      }
      softmax(sizes, scores.data(), received.panel(panel));
      std::fill(scores.begin() + std::ssize(sizes), scores.end(), Line{});
      mix_values(values, head, scores.data(), mixed.panel(panel));
    }
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(multiply_all_panels);
HWY_EXPORT(attend_by_heads);

void dot_products(std::span<const Line> rows, const Tokens& tokens, Tokens& products) {
  HWY_DYNAMIC_DISPATCH(multiply_all_panels)(rows, tokens, products);
}

std::vector<float> attend(const Tokens& queries, const Tokens& keys, const Tokens& values,
                          std::span<const float> sizes, Tokens& mixed) {
  Tokens by_query;
  by_query.clear(queries.count(), keys.count());
  mixed.reshape(queries.count(), queries.width());
  HWY_DYNAMIC_DISPATCH(attend_by_heads)(queries, keys, values, sizes, mixed, by_query);

  std::vector<float> received(keys.count());
  for (std::size_t query = 0; query < queries.count(); ++query) {
    for (std::size_t key = 0; key < keys.count(); ++key) {
      received[key] += by_query.at(query, key);
    }
  }
  return received;
}

}  // namespace sig
#endif
