#include "libsig/decode/picture.hpp"

#include "libsig/decode/shrinker.hpp"

namespace sig {

Picture resample(const Picture& picture, Size size) {
  if (picture.size == size) {
    return picture;
  }

  const std::size_t stride = std::size_t{picture.size.width} * 3;
  return {size, shrink(picture.rgb.data(), stride, extent_of(picture.size), 3, size).samples};
}

}  // namespace sig
