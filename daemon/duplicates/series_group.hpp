#pragma once

#include <optional>
#include <span>

#include "akin/protocol.hpp"
#include "daemon/duplicates/shots.hpp"
#include "daemon/duplicates/survey.hpp"
#include "libsig/match/series/moments.hpp"

namespace akind {

/// Judges the frames of a moment on their files, and names its kind. Nothing if fewer than two can
/// still be read, or if they turn out to be pages.
std::optional<akin::Group> series_of(const sig::series::Moment& moment, std::span<const Shot> shots,
                                     const Survey& survey, const SeriesSearch& search);

}  // namespace akind
