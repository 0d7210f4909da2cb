#pragma once

#include "client/text/advice.hpp"
#include "client/text/phrases.hpp"

namespace akin {

/// How a frame of a series stands to the first: "best", "about as good", "blurred, darker".
inline std::string frame_phrase(const Match& frame) {
  if (is_first(frame)) {
    return "best";
  }
  return frame.differences.empty() ? "about as good" : list_phrase(frame.differences);
}

}  // namespace akin
