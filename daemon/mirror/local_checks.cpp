#include "daemon/mirror/local_checks.hpp"

#include "daemon/workers/job_queue.hpp"

namespace akind {

LocalChecks::LocalChecks(const akin::Find& query, std::span<const Signature> like,
                         const HostedPictures& pictures, const Context& context)
    : like_(like),
      pictures_(pictures),
      pool_(context.pool),
      view_(context.indexer.view()),
      checks_(pool_, Priority::kInteractive),
      unchecked_(pictures.size(), false) {
  // Most queries leave no doubt, and need not read an example again.
  for (const akin::Example& given : query.examples) {
    examples_.emplace_back(std::async(
        std::launch::deferred, [this, &given] { return read_example(given, *view_, pool_); }));
  }
}

std::optional<sig::Findings> LocalChecks::check(std::size_t example, PictureRow picture,
                                                const sig::Doubt& doubt) {
  std::optional<sig::Findings> findings = check_files(example, picture, doubt);
  if (!findings) {
    const std::lock_guard lock(mutex_);
    unchecked_.insert(picture);
  }
  return findings;
}

std::optional<sig::Findings> LocalChecks::check_files(std::size_t example, PictureRow picture,
                                                      const sig::Doubt& doubt) {
  const std::optional<Original> other = local_original(pictures_[picture]);
  if (!other) {
    return std::nullopt;
  }
  const std::shared_future<Example> read = examples_[example];
  const Original& original = read.get().original;
  return original.content == like_[example].content ? checks_.check(original, *other, doubt)
                                                    : std::nullopt;
}

/// This machine's index may have the same bytes, or it may see the other's storage at its path.
std::optional<Original> LocalChecks::local_original(std::span<const HostedFile> files) const {
  const ImportedFile& first = files.front().file;
  const Snapshot& snapshot = view_->snapshot();
  const std::optional<PictureRow> known = snapshot.find_picture(first.content);
  if (known && view_->select()->pictures.contains(*known)) {
    if (Original indexed = original_of(snapshot, *known); indexed.open()) {
      return indexed;
    }
  }
  for (const HostedFile& row : files) {
    const auto open = [&row] { return open_unchanged(row.file.path, row.stamp()); };
    const FileDescriptor file = open();
    if (file && run_job(pool_, Priority::kInteractive, job::Digest{}, file) == first.content) {
      return Original{first.content, first.values.get(attribute::kEncoding).size, open};
    }
  }
  return std::nullopt;
}

}  // namespace akind
