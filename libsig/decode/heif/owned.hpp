#pragma once

#include <libheif/heif.h>

#include <memory>

namespace sig {

template <auto kRelease>
struct HeifRelease {
  void operator()(auto* object) const { kRelease(object); }
};

template <typename T, auto kRelease>
using HeifOwned = std::unique_ptr<T, HeifRelease<kRelease>>;

using HeifImage = HeifOwned<heif_image, heif_image_release>;
using HeifNclx = HeifOwned<heif_color_profile_nclx, heif_nclx_color_profile_free>;

}  // namespace sig
