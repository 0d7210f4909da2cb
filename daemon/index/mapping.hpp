#pragma once

#include <memory>
#include <vector>

#include "daemon/file_descriptor.hpp"
#include "daemon/index/schema.hpp"

namespace akind {

/// The columns of an index file, read-only. Each column's extents are mapped side by side, so that
/// it reads as one array.
///
/// A page that cannot be read, because the file was cut short or the disk fails, reads as zeros
/// instead of ending the process. No checksum fits zeros, so that is noticed as damage.
class Mapping {
 public:
  Mapping(const FileDescriptor& file, const Header& header);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  /// Whether `header` has just the extents that are mapped.
  bool fits(const Header& header) const;

  /// `header` must fit.
  Table table(const Header& header) const;

 private:
  struct Regions;

  std::unique_ptr<Regions> regions_;
  std::vector<std::vector<Extent>> extents_;
  std::vector<const char*> starts_;
};

}  // namespace akind
