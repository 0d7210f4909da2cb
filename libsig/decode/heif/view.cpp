#include "libsig/decode/heif/view.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "libsig/decode/orientation.hpp"

namespace sig {
namespace {

void mirror(Walk& walk, bool is_left_to_right) {
  bool& is_reversed = is_left_to_right == walk.by_columns ? walk.from_bottom : walk.from_right;
  is_reversed = !is_reversed;
}

void turn_anticlockwise(Walk& walk) {
  walk.by_columns = !walk.by_columns;
  mirror(walk, false);
}

double read_fraction(Box& box) {
  const auto numerator = static_cast<std::int32_t>(box.number(4));
  return numerator / std::max<double>(box.number(4), 1);
}

/// Narrows one axis to `wanted` pixels, whose middle lies `shift` past the present one.
void crop_axis(std::uint32_t& start, std::uint32_t& length, double wanted, double shift) {
  if (wanted >= 1 && wanted <= length) {
    const double spare = length - std::round(wanted);
    start += static_cast<std::uint32_t>(std::clamp(spare / 2 + shift, 0.0, spare));
    length -= static_cast<std::uint32_t>(spare);
  }
}

/// A crop is stated in the picture as it has been turned so far.
void crop(View& view, const Walk& walk, Box aperture) {
  double width = read_fraction(aperture);
  double height = read_fraction(aperture);
  double right = read_fraction(aperture);
  double down = read_fraction(aperture);
  if (walk.by_columns) {
    std::swap(width, height);
    std::swap(right, down);
  }
  crop_axis(view.corner.width, view.size.width, width, walk.from_right ? -right : right);
  crop_axis(view.corner.height, view.size.height, height, walk.from_bottom ? -down : down);
}

}  // namespace

Size stored_size_of(const Item& item) {
  Box extents = item.property("ispe");
  extents.version();
  return {static_cast<std::uint32_t>(extents.number(4)),
          static_cast<std::uint32_t>(extents.number(4))};
}

View view_of(const Item& item) {
  const Size stored_size = stored_size_of(item);
  View view{stored_size, {0, 0}, stored_size};
  Walk walk;
  for (Box property : item.properties) {
    if (property.is("irot")) {
      for (auto quarters = property.number(1) % 4; quarters > 0; --quarters) {
        turn_anticlockwise(walk);
      }
    } else if (property.is("imir")) {
      mirror(walk, property.number(1) % 2 == 1);
    } else if (property.is("clap")) {
      crop(view, walk, property);
    }
  }
  view.orientation = orientation_of(walk);
  return view;
}

}  // namespace sig
