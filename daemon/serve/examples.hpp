#pragma once

#include <string>

#include "daemon/serve/closer_looks.hpp"
#include "daemon/serve/handlers.hpp"

namespace akind {

/// A picture that a request brings.
struct Subject {
  /// Canonical; "-" for one sent as bytes.
  std::string path;
  /// Its folder and name are not set. Its codes are those of the view's model.
  Entry entry;
};

/// Takes the picture from the index if that has the file as it is now, and else has it decoded.
/// Refuses with the reason when it cannot.
Subject read_example(const akin::Example& example, const View& view, Context& context);

/// For a full-size check at a picture that read_example() has read. It refers to `example`.
Original original_of(const akin::Example& example, const Facts& facts);

akin::File file_of(std::string path, const Facts& facts);

}  // namespace akind
