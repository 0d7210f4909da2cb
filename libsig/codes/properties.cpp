#include "libsig/codes/properties.hpp"

#include <cmath>
#include <numeric>
#include <string_view>

namespace sig {
namespace {

struct Property {
  std::string_view name;
  float value = 0;
  float share = 0.5F;
};

using PropertyList = std::array<Property, kPropertyBits>;

/// A measure with two properties, one for each end, tells three grades apart.
constexpr float kThird = 1 / 3.0F;

PropertyList color_properties(const Features& features) {
  const Palette& colors = features.palette;
  return {{
      {"is bright", colors.mean.lightness, kThird},
      {"is dim", -colors.mean.lightness, kThird},
      {"is colourful", colors.mean.chroma, kThird},
      {"is muted", -colors.mean.chroma, kThird},
      {"leans to red", colors.mean.a, kThird},
      {"leans to green", -colors.mean.a, kThird},
      {"leans to yellow", colors.mean.b, kThird},
      {"leans to blue", -colors.mean.b, kThird},
      {"spans light and dark", colors.spread.lightness},
      {"varies between red and green", colors.spread.a},
      {"varies between yellow and blue", colors.spread.b},
      {"has black", colors.black},
      {"has white", colors.white},
      {"has much grey", colors.grey},
      {"has vivid colours", colors.vivid},
      {"has red", colors.red, kThird},
      {"has orange", colors.orange, kThird},
      {"has brown", colors.brown},
      {"has beige", colors.beige},
      {"has yellow", colors.yellow, kThird},
      {"has olive", colors.olive, kThird},
      {"has green", colors.green, kThird},
      {"has turquoise", colors.turquoise, kThird},
      {"has deep blue", colors.blue, kThird},
      {"has pale blue", colors.pale_blue, kThird},
      {"has purple or pink", colors.purple, kThird},
      {"is lighter at the top", colors.top.lightness - colors.bottom.lightness},
      {"is bluer at the top", colors.bottom.b - colors.top.b},
      {"is greener at the bottom", colors.top.a - colors.bottom.a},
      {"has a light centre", colors.center.lightness - colors.mean.lightness},
      {"has a reddish centre", colors.center.a - colors.mean.a},
      {"has a colourful centre", colors.center.chroma - colors.mean.chroma},
  }};
}

/// Stays finite where there is nothing to measure.
float ratio(float part, float whole) {
  return part / (whole + 0.01F);
}

float total(const LevelEnergy& level, float BandEnergy::*measure) {
  return level.vertical.*measure + level.horizontal.*measure + level.diagonal.*measure;
}

float energy(const LevelEnergy& level) {
  return total(level, &BandEnergy::energy);
}

float magnitude(const LevelEnergy& level) {
  return total(level, &BandEnergy::magnitude);
}

/// High when a level's energy is spread over all its coefficients, and low when a few hold it.
float evenness(const LevelEnergy& level) {
  return ratio(magnitude(level), std::sqrt(energy(level)));
}

float uprightness(const LevelEnergy& level) {
  return ratio(level.vertical.energy, level.horizontal.energy);
}

float slantedness(const LevelEnergy& level) {
  return ratio(level.diagonal.energy, energy(level));
}

/// Positive when small features rise above their ground, and negative when they sink below it.
float skewness(const LevelEnergy& level) {
  return ratio(total(level, &BandEnergy::skew), energy(level) * std::sqrt(energy(level)));
}

/// The share of all edge strength that lies in the middle half, both ways.
float central_edge_share(const HaarMagnitude& haar) {
  float inside = 0;
  for (int y = kHaarGrid / 4; y < 3 * kHaarGrid / 4; ++y) {
    for (int x = kHaarGrid / 4; x < 3 * kHaarGrid / 4; ++x) {
      inside += haar[y * kHaarGrid + x];
    }
  }
  return ratio(inside, std::reduce(haar.begin(), haar.end()));
}

PropertyList texture_properties(const Features& features) {
  const auto& [fine, medium, coarse] = features.lightness_energy;
  const float fineness = ratio(energy(fine), energy(medium));
  const float red_green = energy(features.a_energy[0]) + energy(features.a_energy[1]);
  const float yellow_blue = energy(features.b_energy[0]) + energy(features.b_energy[1]);
  const float colorfulness = ratio(red_green + yellow_blue, energy(medium));
  const float redness = ratio(red_green, yellow_blue);
  const float one_sidedness =
      ratio(std::abs(medium.vertical.energy - medium.horizontal.energy), energy(medium));
  return {{
      {"has strong fine detail", magnitude(fine), kThird},
      {"has little fine detail", -magnitude(fine), kThird},
      {"has strong coarse detail", energy(coarse), kThird},
      {"has little coarse detail", -energy(coarse), kThird},
      {"is rough for its brightness", ratio(magnitude(medium), features.palette.mean.lightness)},
      {"is crisp", fineness, kThird},
      {"is soft", -fineness, kThird},
      {"has broad patterns", ratio(energy(coarse), energy(medium))},
      {"is grainy all over", evenness(fine)},
      {"has its detail in the centre", central_edge_share(features.haar)},
      {"has a vertical grain", uprightness(fine), kThird},
      {"has a horizontal grain", -uprightness(fine), kThird},
      {"has vertical bands", uprightness(coarse), kThird},
      {"has horizontal bands", -uprightness(coarse), kThird},
      {"has streaks that run one way", one_sidedness},
      {"has a diagonal grain", slantedness(fine), kThird},
      {"has diagonal bands", slantedness(coarse), kThird},
      {"has light specks", skewness(fine), kThird},
      {"has dark specks", -skewness(fine), kThird},
      {"has light spots", skewness(medium), kThird},
      {"has dark spots", -skewness(medium), kThird},
      {"has highlights on a darker ground", features.lightness_skewness, kThird},
      {"has shadows on a lighter ground", -features.lightness_skewness, kThird},
      {"has red and green detail", red_green},
      {"has yellow and blue detail", yellow_blue},
      {"has its detail in colour", colorfulness, kThird},
      {"has its detail in light and shade", -colorfulness, kThird},
      {"has detail in red more than in yellow", redness, kThird},
      {"has detail in yellow more than in red", -redness, kThird},
      {"has redder highlights than shadows", features.lightness_with_a},
      {"has orange and blue detail", features.a_with_b},
      {"has red flecks more than green ones", skewness(features.a_energy[0])},
  }};
}

PropertyList shape_properties(const Features& features) {
  const Shape& shape = features.shape;
  const auto& regions = shape.regions;
  const float corners = regions[0] + regions[2] + regions[6] + regions[8];
  return {{
      {"has many contours", shape.total_length},
      {"has a long contour", shape.longest},
      {"has unbroken contours", shape.mean_length},
      {"has its contours to the right", shape.center_x},
      {"has its contours low", shape.center_y},
      {"has contours spread wide", shape.spread_x, kThird},
      {"has contours spread high and low", shape.spread_y, kThird},
      {"slopes down to the right", shape.slant, kThird},
      {"slopes up to the right", -shape.slant, kThird},
      {"widens towards the bottom", shape.taper},
      {"is elongated", shape.elongation, kThird},
      {"is compact", -shape.elongation, kThird},
      {"has contours at its core", shape.rings[0]},
      {"has contours near its core", shape.rings[1]},
      {"has a ring of contours", shape.rings[2], kThird},
      {"has outlying contours", shape.rings[3]},
      {"has contours in the centre", regions[4]},
      {"has contours in the corners", corners},
      {"has contours around a centre", shape.circling, kThird},
      {"has contours that radiate", -shape.circling, kThird},
      {"has three lobes", shape.lobes[1]},
      {"has four lobes", shape.lobes[2]},
      {"has vertical contours", shape.directions[0]},
      {"has rising contours", shape.directions[1], kThird},
      {"has horizontal contours", shape.directions[2]},
      {"has falling contours", shape.directions[3], kThird},
      {"has parallel contours", shape.parallel},
      {"has right angles", shape.square},
      {"has smooth contours", shape.smoothness, kThird},
      {"has straight contours", shape.straightness, kThird},
      {"is alike left and right", shape.mirror_symmetry},
      {"is alike top and bottom", shape.flip_symmetry},
  }};
}

PropertyList property_list(Family family, const Features& features) {
  constexpr std::array kLists{color_properties, texture_properties, shape_properties};
  return kLists.at(static_cast<std::size_t>(family))(features);
}

}  // namespace

PropertyValues property_values(const Features& features) {
  PropertyValues values;
  for (std::size_t family = 0; family < kFamilies.size(); ++family) {
    const PropertyList list = property_list(kFamilies[family], features);
    for (int bit = 0; bit < kPropertyBits; ++bit) {
      values[family][bit] = list[bit].value;
    }
  }
  return values;
}

Properties properties_above(const PropertyValues& values, const PropertyValues& thresholds) {
  Properties properties{};
  for (std::size_t family = 0; family < kFamilies.size(); ++family) {
    for (int bit = 0; bit < kPropertyBits; ++bit) {
      properties[family] |= std::uint32_t{values[family][bit] > thresholds[family][bit]} << bit;
    }
  }
  return properties;
}

std::string_view property_name(Family family, int bit) {
  return property_list(family, {}).at(bit).name;
}

float property_share(Family family, int bit) {
  return property_list(family, {}).at(bit).share;
}

}  // namespace sig
