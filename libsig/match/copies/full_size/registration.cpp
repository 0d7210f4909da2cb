#include "libsig/match/copies/full_size/registration.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/image/filters.hpp"
#include "libsig/image/warp.hpp"
#include "libsig/match/copies/check/alignment.hpp"
#include "libsig/match/copies/full_size/levels.hpp"

namespace sig::copies {
namespace {

// In pixels: the blur that a picture has by being sampled, and one that hides how it was resampled.
constexpr float kSampledBlur = 0.4F;
constexpr float kHidingBlur = 0.9F;
// A partner may have this few pixels for each of the fixed layer's.
constexpr float kLeastPartnerZoom = 0.9F;
// Layers of so many pixels are aligned. The first is no finer than a thumbnail's map can bear, and
// the last leaves an error of a fraction of a pixel at full size.
constexpr int kFewestAligned = 8'000;
constexpr int kMostAligned = 250'000;
constexpr int kAlignedInset = 5;
// Files coincide when no corner is further off than this many pixels of the last aligned layer.
constexpr float kCoincident = 0.12F;
// Resampling spoils this many pixels at the edge of a crop, and a frame is known to this share.
constexpr float kSpoiltEdge = 3;
constexpr float kFrameDoubt = 0.012F;

std::array<Point, 4> corners_of(Point low, Point high) {
  return {low, {high.x, low.y}, {low.x, high.y}, high};
}

/// The corners of a box of `layer` that holds what a part of `size` is mapped to, with a rim.
std::array<Pixel, 2> bounds_in(const Pyramid::Layer& layer, const Affine& to_layer, Pixel size) {
  constexpr int kRim = Registration::kRim;
  const Point limit = as_point({layer.width(), layer.height()});
  Point low = limit;
  Point high;
  for (const Point corner : corners_of({}, as_point(size))) {
    const Point there = to_layer(corner);
    low = {std::clamp(there.x, 0.0F, low.x), std::clamp(there.y, 0.0F, low.y)};
    high = {std::clamp(there.x, high.x, limit.x), std::clamp(there.y, high.y, limit.y)};
  }
  return {Pixel{static_cast<int>(low.x) - kRim, static_cast<int>(low.y) - kRim},
          Pixel{static_cast<int>(high.x) + kRim, static_cast<int>(high.y) + kRim}};
}

bool varies_in(const Pyramid::Layer& layer, const Affine& to_layer, Pixel size, int limit) {
  const auto [from, end] = bounds_in(layer, to_layer, size);
  return spans_more_than(limit, layer, {std::max(from.x, 0), std::max(from.y, 0)},
                         {std::min(end.x, layer.width()), std::min(end.y, layer.height())});
}

}  // namespace

Registration::Registration(const Pyramid& first, const Pyramid& second, const Affine& to_second,
                           const Doubt::Frames& frames)
    : first_(first),
      second_(second),
      is_first_fixed_(static_cast<float>(first.greys()[0].extent()) <=
                      std::abs(to_second.determinant()) *
                          static_cast<float>(second.greys()[0].extent())),
      to_moving_(is_first_fixed_ ? to_second : to_second.inverse()) {
  const auto& layers = fixed().greys();
  const Pyramid::Layer* finest = &layers.back();
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    // The full size adds little to its half, at four times the cost.
    const bool is_whole = &*layer == layers.data();
    if (is_whole ? layer->extent() < 4 * kFewestAligned
                 : layer->extent() >= kFewestAligned && layer->extent() <= kMostAligned) {
      finest = &*layer;
      align_at(*layer);
    }
  }

  const Affine exact = as_affine(nearest_orientation(to_moving_));
  coincide_ = std::ranges::all_of(corners_of({-0.5F, -0.5F}, {0.5F, 0.5F}), [&](Point corner) {
    return (finest->to_pixels(exact.inverse()(to_moving_(corner))) - finest->to_pixels(corner))
               .length() < kCoincident;
  });
  if (coincide_) {
    to_moving_ = exact;
  }

  const Point spoilt{kSpoiltEdge / static_cast<float>(layers[0].width()),
                     kSpoiltEdge / static_cast<float>(layers[0].height())};
  const auto unframing = [&](const std::optional<Affine>& to_file) {
    // A side of the content that is not the file's own has the frame beside it.
    const auto inwards = [](Point corner, Point edge) {
      const auto inset = [](float side, float by) {
        return std::abs(side) < 0.499F ? kFrameDoubt : by;
      };
      return Point{inset(corner.x, edge.x), inset(corner.y, edge.y)};
    };
    Point low = to_file.value_or(Affine{})({-0.5F, -0.5F});
    Point high = to_file.value_or(Affine{})({0.5F, 0.5F});
    low = low + inwards(low, spoilt);
    high = high - inwards(high, spoilt);
    return Affine::scaling(high - low, (low + high) * 0.5F).inverse();
  };
  to_unframed_ = {unframing(frames[is_first_fixed_ ? 0 : 1]),
                  unframing(frames[is_first_fixed_ ? 1 : 0]) * to_moving_};
}

Registration::Registration(const Pyramid& first, const Pyramid& second)
    : first_(first),
      second_(second),
      is_first_fixed_(first.greys()[0].extent() <= second.greys()[0].extent()),
      coincide_(true) {}

void Registration::align_at(const Pyramid::Layer& layer) {
  const Pyramid::Layer& partner = partner_of(layer);
  const Affine to_partner = between(layer, partner);
  const Point shrink = to_partner.inverse().zoom();
  const Point zoom{1 / shrink.x, 1 / shrink.y};

  // Where one picture ends, the other may have a frame, whose edge would pull at it.
  const int inset = std::min({kAlignedInset, layer.width() / 4, layer.height() / 4});
  const FloatPlane inner =
      layer.cut(inset, inset, layer.width() - 2 * inset, layer.height() - 2 * inset);
  const Affine own =
      Affine::scaling({1, 1}, as_point({inset, inset})) * to_pixels(inner.width(), inner.height());
  const Affine its = to_pixels(partner.width(), partner.height());
  const Affine refined = refine(normalized_of(blur(inner, {1, 1}), {1, 1}),
                                normalized_of(blur(partner.to_floats(), zoom), zoom),
                                its.inverse() * to_partner * own, zoom * static_cast<float>(inset));
  const Affine improved = partner.to_frame * its * refined * own.inverse() * layer.to_pixels;

  // Unrelated pictures can send the steps anywhere. Written so that a NaN fails.
  constexpr float kMostCorrection = 0.05F;
  if (std::ranges::all_of(corners_of({-0.5F, -0.5F}, {0.5F, 0.5F}), [&](Point corner) {
        return (improved(corner) - to_moving_(corner)).length() < kMostCorrection;
      })) {
    to_moving_ = improved;
  }
}

Affine Registration::between(const Pyramid::Layer& layer, const Pyramid::Layer& partner) const {
  return partner.to_pixels * to_moving_ * layer.to_frame;
}

Affine Registration::to_file(int which, const Pyramid::Layer& layer) const {
  return (is_first_fixed_ == (which == 0) ? Affine{} : to_moving_) * layer.to_frame;
}

const Pyramid::Layer& Registration::partner_of(const Pyramid::Layer& layer) const {
  const auto& layers = moving().greys();
  return *std::find_if(layers.rbegin(), layers.rend() - 1, [&](const Pyramid::Layer& partner) {
    return std::abs(between(layer, partner).determinant()) >= kLeastPartnerZoom * kLeastPartnerZoom;
  });
}

bool Registration::share_pixels(const Pyramid::Layer& layer, const Pyramid::Layer& partner) const {
  return coincide_ && nearest_orientation(to_moving_) == 0 && layer.width() == partner.width() &&
         layer.height() == partner.height();
}

bool Registration::is_equal(const Pyramid::Layer& layer, Pixel corner, Pixel size) const {
  const Pyramid::Layer& partner = partner_of(layer);
  const int left = std::max(corner.x - kRim, 0);
  const int right = std::min(corner.x + size.x + kRim, layer.width());
  bool is_equal = share_pixels(layer, partner);
  for (int y = std::max(corner.y - kRim, 0);
       is_equal && y < std::min(corner.y + size.y + kRim, layer.height()); ++y) {
    is_equal = std::equal(layer[y] + left, layer[y] + right, partner[y] + left);
  }
  return is_equal;
}

std::array<FloatPlane, 2> Registration::cut(const Pyramid::Layer& layer,
                                            const Pyramid::Layer& partner, Pixel corner, Pixel size,
                                            float share) const {
  const float hiding = share * kHidingBlur;
  const BlurKernel kernel = BlurKernel::gaussian(hiding);
  const auto own_part = [&](const Pyramid::Layer& of) {
    return blurred_cut(of, corner, size, kernel);
  };
  if (share_pixels(layer, partner)) {
    return {own_part(layer), own_part(partner)};
  }

  const Affine to_partner = between(layer, partner) * Affine::scaling({1, 1}, as_point(corner));
  const auto [from, end] = bounds_in(partner, to_partner, size);
  const FloatPlane part = partner.cut(from.x, from.y, end.x - from.x, end.y - from.y);

  const auto needed = [&](float shrink) {
    const float wanted = std::hypot(hiding, kSampledBlur) / shrink;
    return more_blur(kSampledBlur, wanted);
  };
  const Point shrink = to_partner.inverse().zoom();
  return {own_part(layer), warp(blur(part, {needed(shrink.x), needed(shrink.y)}),
                                Affine::scaling({1, 1}, as_point(from) * -1) * to_partner, size.x,
                                size.y, {INFINITY, INFINITY})};
}

bool Registration::varies(const Pyramid::Layer& layer, const Pyramid::Layer& partner, Pixel corner,
                          Pixel size, int limit) const {
  const Affine shift = Affine::scaling({1, 1}, as_point(corner));
  return varies_in(layer, shift, size, limit) ||
         varies_in(partner, between(layer, partner) * shift, size, limit);
}

bool Registration::is_shared(const Pyramid::Layer& layer, Pixel pixel) const {
  if (std::min(pixel.x, pixel.y) < 0 || pixel.x >= layer.width() || pixel.y >= layer.height()) {
    return false;
  }
  const Point place = layer.to_frame(as_point(pixel));
  return coincide_ || std::ranges::all_of(to_unframed_, [&](const Affine& to_unframed) {
           const Point there = to_unframed(place);
           return std::max(std::abs(there.x), std::abs(there.y)) < 0.5F;
         });
}

}  // namespace sig::copies
