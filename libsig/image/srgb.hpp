#pragma once

#include <cmath>

// The curve of sRGB and its inverse, from 0 to 1.

namespace sig {

inline double srgb_light(double level) {
  return level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
}

inline double srgb_level(double light) {
  return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

}  // namespace sig
