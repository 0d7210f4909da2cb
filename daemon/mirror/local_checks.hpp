#pragma once

#include <future>
#include <mutex>
#include <span>
#include <vector>

#include "daemon/index/imports.hpp"
#include "daemon/query/example.hpp"

namespace akind {

struct HostedFile {
  std::string host;
  ImportedFile file;

  Stamp stamp() const { return {.size = file.size, .modified = file.modified}; }
};

/// The files of each picture, by host and path.
using HostedPictures = std::vector<std::vector<HostedFile>>;

/// Full-size checks of a database's pictures, as far as this machine can read their files. It
/// refers to all that it is given. Any thread may call check().
class LocalChecks {
 public:
  LocalChecks(const akin::Find& query, std::span<const Signature> like,
              const HostedPictures& pictures, const Context& context);

  /// Nothing if a file cannot be read.
  std::optional<sig::Findings> check(std::size_t example, PictureRow picture,
                                     const sig::Doubt& doubt);

  /// The pictures for which check() gave nothing.
  const sig::RowSet& unchecked() const { return unchecked_; }

 private:
  std::optional<sig::Findings> check_files(std::size_t example, PictureRow picture,
                                           const sig::Doubt& doubt);
  std::optional<Original> local_original(std::span<const HostedFile> files) const;

  std::span<const Signature> like_;
  const HostedPictures& pictures_;
  Pool& pool_;
  std::shared_ptr<const View> view_;
  FullSizeChecks checks_;
  std::vector<std::shared_future<Example>> examples_;
  std::mutex mutex_;
  sig::RowSet unchecked_;
};

}  // namespace akind
