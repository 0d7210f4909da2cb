#pragma once

#include "daemon/query/context.hpp"
#include "daemon/query/files.hpp"
#include "daemon/query/full_size_checks.hpp"
#include "daemon/query/signature.hpp"

namespace akind {

/// A picture that a request brings.
struct Example {
  /// Its path is canonical, or "-" if it was sent as bytes. Its row is not set.
  NamedFile file;
  Signature signature;
  /// Refers to the request.
  Original original;

  akin::File described() const { return file.described(signature.encoding.size); }
};

/// Takes the signature from the index if that has the file's bytes, and else has it decoded.
/// Refuses with the reason when it cannot.
Example read_example(const akin::Example& given, const View& view, Pool& pool);

akin::Preview make_preview(const akin::Thumbnail& request, const View& view, Pool& pool);

}  // namespace akind
