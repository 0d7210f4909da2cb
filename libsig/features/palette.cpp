#include "libsig/features/palette.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sig {
namespace {

struct Range {
  std::int16_t from = -999;
  std::int16_t to = 999;

  int holds(std::int16_t value) const { return (value >= from) & (value < to); }
};

/// A part of the colour space. Hues are CIE angles in degrees, from 0 to 360.
struct NamedColor {
  float Palette::*share;
  Range lightness;
  Range chroma;
  Range hue;
};

constexpr Range kAny;
constexpr std::array<NamedColor, 15> kNamedColors{{
    {&Palette::black, {-999, 12}, {0, 12}, kAny},
    {&Palette::white, {85, 999}, {0, 10}, kAny},
    {&Palette::grey, {25, 80}, {0, 8}, kAny},
    {&Palette::vivid, kAny, {40, 999}, kAny},
    {&Palette::red, kAny, {22, 999}, {0, 48}},
    {&Palette::orange, {45, 999}, {28, 999}, {48, 78}},
    {&Palette::brown, {10, 45}, {10, 45}, {35, 85}},
    {&Palette::beige, {55, 999}, {8, 28}, {50, 100}},
    {&Palette::yellow, {55, 999}, {28, 999}, {78, 108}},
    {&Palette::olive, {10, 55}, {10, 999}, {88, 120}},
    {&Palette::green, kAny, {12, 999}, {120, 175}},
    {&Palette::turquoise, kAny, {8, 999}, {175, 240}},
    {&Palette::blue, kAny, {18, 999}, {240, 310}},
    {&Palette::pale_blue, {50, 999}, {7, 30}, {225, 295}},
    {&Palette::purple, kAny, {8, 999}, {310, 361}},
}};

/// Lightness, chroma and hue, in whole CIE units and degrees.
struct PolarPlanes {
  ShortPlane lightness;
  ShortPlane chroma;
  ShortPlane hue;
};

PolarPlanes to_polar(const Lab& lab) {
  const int side = lab.lightness.width();
  PolarPlanes polar{ShortPlane(side, side), ShortPlane(side, side), ShortPlane(side, side)};
  for (int at = 0; at < side * side; ++at) {
    const float a = lab.a[0][at];
    const float b = lab.b[0][at];
    polar.lightness[0][at] = lab.lightness[0][at] / kLabScale;
    polar.chroma[0][at] = std::sqrt(a * a + b * b) / kLabScale;
    polar.hue[0][at] = 180 + std::atan2(-b, -a) * (180 / std::numbers::pi_v<float>);
  }
  return polar;
}

/// The mean of each sample to the power `kPower`, over some rows and columns.
template <int kPower>
MeanColor color_moment(const Lab& lab, const ShortPlane& chroma, Range columns, Range rows) {
  const auto moment = [&](const ShortPlane& plane, float scale) {
    std::int64_t sum = 0;
    for (int y = rows.from; y < rows.to; ++y) {
      for (int x = columns.from; x < columns.to; ++x) {
        sum += kPower == 1 ? plane[y][x] : plane[y][x] * plane[y][x];
      }
    }
    const int count = (rows.to - rows.from) * (columns.to - columns.from);
    return sum / (count * (kPower == 1 ? scale : scale * scale));
  };
  return {moment(lab.lightness, kLabScale), moment(lab.a, kLabScale), moment(lab.b, kLabScale),
          moment(chroma, 1)};
}

}  // namespace

Palette measure_palette(const Lab& lab) {
  const PolarPlanes polar = to_polar(lab);
  const auto quarters = [&](int from, int to) {
    const int quarter = lab.lightness.width() / 4;
    return Range{static_cast<std::int16_t>(from * quarter),
                 static_cast<std::int16_t>(to * quarter)};
  };
  const Range whole = quarters(0, 4);

  Palette palette;
  palette.mean = color_moment<1>(lab, polar.chroma, whole, whole);
  palette.top = color_moment<1>(lab, polar.chroma, whole, quarters(0, 1));
  palette.bottom = color_moment<1>(lab, polar.chroma, whole, quarters(3, 4));
  palette.center = color_moment<1>(lab, polar.chroma, quarters(1, 3), quarters(1, 3));
  const MeanColor squares = color_moment<2>(lab, polar.chroma, whole, whole);
  for (const auto axis :
       {&MeanColor::lightness, &MeanColor::a, &MeanColor::b, &MeanColor::chroma}) {
    const float mean = palette.mean.*axis;
    palette.spread.*axis = std::sqrt(std::max(squares.*axis - mean * mean, 0.0F));
  }

  const int samples = polar.hue.samples().size();
  for (const NamedColor& color : kNamedColors) {
    std::int16_t count = 0;
    for (int at = 0; at < samples; ++at) {
      count += color.lightness.holds(polar.lightness[0][at]) &
               color.chroma.holds(polar.chroma[0][at]) & color.hue.holds(polar.hue[0][at]);
    }
    palette.*color.share = static_cast<float>(count) / samples;
  }
  return palette;
}

}  // namespace sig
