#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/model/picture_set.hpp"
#include "tools/model/studies.hpp"

namespace model_tool {

void study_properties(const std::filesystem::path& folder) {
  const PictureSet set = PictureSet::of_classes(folder);
  std::vector families(sig::kFamilies.size(), sig::Matrix(set.files.size(), sig::kPropertyBits));
  for (const sig::Row row : set.rows()) {
    const Square square = read_square(set.files[row]);
    const sig::Properties properties = sig::describe(square.picture, square.full_size).properties;
    for (std::size_t family = 0; family < families.size(); ++family) {
      for (int bit = 0; bit < sig::kPropertyBits; ++bit) {
        families[family](row, bit) = properties[family] >> bit & 1;
      }
    }
  }

  fmt::print("{:40}{:>6}  {}\n", "property", "share", "largest correlation in its family");
  for (std::size_t family = 0; family < families.size(); ++family) {
    const sig::Matrix covariance = sig::covariance_of(families[family]);
    for (int bit = 0; bit < sig::kPropertyBits; ++bit) {
      float largest = 0;
      for (int other = 0; other < sig::kPropertyBits; ++other) {
        const float scale = std::sqrt(covariance(bit, bit) * covariance(other, other));
        if (other != bit && scale > 0) {
          largest = std::max(largest, std::abs(covariance(bit, other)) / scale);
        }
      }
      fmt::print("{:40}{:6.2f}  {:.2f}\n", sig::property_name(sig::kFamilies[family], bit),
                 families[family].col(bit).mean(), largest);
    }
  }
}

}  // namespace model_tool
