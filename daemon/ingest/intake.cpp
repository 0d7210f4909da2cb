#include "daemon/ingest/intake.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

#include "daemon/ingest/crawler.hpp"
#include "daemon/ingest/sniffing.hpp"
#include "daemon/paths.hpp"
#include "daemon/watch/links.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

// File times move in ticks of up to 10 ms. A file is read only once its tick is over, so that any
// later write changes its stamp.
constexpr auto kSettleTime = 15ms;

// A file that is still open is read once its writer has paused for this long.
constexpr auto kWriterPause = 1s;

// Time for a file server to get a lease back from its client.
constexpr std::chrono::milliseconds kLeasePause = 250ms;

// A file that has changed under the reader this often holds up `wait` no longer.
constexpr int kPatience = 4;

// Each file that waits for another with its bytes to be decoded holds a descriptor.
constexpr std::size_t kMostWaitingTwins = 256;

std::chrono::nanoseconds age_of(const Stamp& stamp) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::abs(now - std::chrono::nanoseconds(std::max<std::int64_t>(stamp.changed, 0)));
}

std::optional<FileStatus> status_at(const std::string& path) {
  return ask_about(path, [path] { return status_of(AT_FDCWD, path.c_str()); });
}

bool has_stable_inode(const std::string& path) {
  return ask_about(path, [path] {
    return volume_of(FileDescriptor(open(path.c_str(), O_PATH | O_CLOEXEC)).get()).stable_inodes;
  });
}

/// For a file that is named as a picture, and does not start as any.
Failure unknown_content(std::string_view path, std::uint64_t bytes) {
  if (bytes == 0) {
    return {Fault::kDamaged, "is empty"};
  }
  // Some cameras write their sensor's values with no header at all.
  return has_raw_suffix(name_of(path))
             ? Failure{Fault::kUnsupported, "is not a RAW file of a kind that akin knows"}
             : Failure{Fault::kDamaged, "is not a picture, despite its name"};
}

}  // namespace

FileEntry skipped_file(FileEntry file, const Failure& failure) {
  file.picture = kNoRow;
  file.fault = failure.fault;
  file.tried_by = release_version();
  file.reason = failure.reason;
  return file;
}

std::optional<Intake::Slot> Intake::slot_of(const std::string& path) const {
  const auto folder = catalog_.folders().find(parent_of(path));
  if (!folder || store_.roots().covering(parent_of(path), store_.exclusions()) == nullptr) {
    return std::nullopt;
  }
  return Slot{*folder, catalog_.find(*folder, name_of(path))};
}

bool Intake::wants_more() const {
  return waiting_twins_ < kMostWaitingTwins && queue_.wants_more();
}

void Intake::start(std::string path, FileLook look) {
  if (under_way_.contains(path)) {
    backlog_.hint_file(path, look, Clock::now() + kSettleTime);
    return;
  }
  const auto slot = slot_of(path);
  if (!slot) {
    return;
  }

  if (slot->row && (look.written || !look.fresh)) {
    catalog_.distrust(*slot->row);
  }

  OpenFile file{std::move(path), look};
  auto status = status_at(file.path);
  if (status && status->kind == Kind::kLink) {
    watcher_.note_new_link(std::string(parent_of(file.path)), look.since);
    LinkTarget target = follow_link(file.path, store_.exclusions());
    if (!target.status) {
      target.is_away ? set_aside(*slot, file) : drop(*slot, file);
      return;
    }
    file.target = std::move(target.path);
    status = target.status;
  }
  if (!status || status->kind != Kind::kFile) {
    if (status || errno == ENOENT || errno == ENOTDIR) {
      drop(*slot, file);
    } else {
      meets_silent_share(file);
    }
    return;
  }
  file.status = *status;
  if (look.written || !reuse_by_stamp(*slot, file)) {
    open_and_read(*slot, std::move(file));
  }
}

void Intake::open_and_read(const Slot& slot, OpenFile file) {
  auto [descriptor, type] = open_and_sniff(file.real_path());
  const int cause = type == FileType::kUnreadable ? errno : 0;
  file.descriptor = std::move(descriptor);
  const bool is_expected = has_picture_suffix(name_of(file.path));
  if (cause == EMFILE || cause == ENFILE || cause == ENOMEM) {
    throw std::system_error(cause, std::generic_category(), "cannot open " + file.path);
  }
  if (cause == ETIMEDOUT && meets_silent_share(file)) {
    return;
  }

  if (cause == EWOULDBLOCK || cause == EINTR) {
    // Its lease, as Samba takes them. Our attempt has asked the holder to give that up.
    try_again(file, file.look.open ? kWriterPause : kLeasePause);
  } else if (cause == ENOENT ||
             (type != FileType::kPicture && !is_expected && !(cause != 0 && slot.row))) {
    drop(slot, file);
  } else if (put_off(file)) {
    return;
  } else if (type == FileType::kPicture) {
    const std::string key = file.path;
    const OpenFile& held = under_way_[key] = std::move(file);
    queue_.submit(job::Digest{}, held.descriptor, held.status.stamp.size,
                  [this, key](const Outcome<job::Digest>& digest) { take_digest(key, digest); });
  } else if (type == FileType::kUnreadable) {
    skip(slot, file, {Fault::kUnreadable, std::string("cannot be read: ") + std::strerror(cause)});
  } else {
    skip(slot, file, unknown_content(file.path, file.status.stamp.size));
  }
}

/// Then its folder is looked at, which goes offline and is polled until the share answers.
bool Intake::meets_silent_share(const OpenFile& file) {
  if (!is_silent(file.real_path())) {
    return false;
  }
  backlog_.add_folder(std::string(parent_of(file.path)), {file.look.since, Descent::kNone});
  return true;
}

bool Intake::reuse_by_stamp(const Slot& slot, const OpenFile& file) {
  const Stamp& stamp = file.status.stamp;
  if (slot.row) {
    const FileEntry known = catalog_.file(*slot.row);
    if (is_current(known, stamp, true) && known.is_link != file.target.empty()) {
      return true;
    }
    // It was not renamed, so a new change time may be an edit that kept the size and the date.
    if (known.stamp.inode == stamp.inode && known.stamp.born == stamp.born) {
      return false;
    }
  }

  // The same goes for a new change time under a new name, unless the renaming was seen. And where
  // inode numbers are dealt out anew at each mount, that row may be any other file's.
  const auto former = catalog_.renamed_from(stamp);
  if (!former || !(file.look.renamed || catalog_.file(*former).stamp == stamp) ||
      !has_stable_inode(file.real_path())) {
    return false;
  }
  const auto picture = catalog_.picture_with(catalog_.content(catalog_.file(*former).picture));
  if (picture) {
    put(slot, file, {.picture = *picture});
  }
  return picture.has_value();
}

bool Intake::put_off(OpenFile& file) {
  const auto age = age_of(file.status.stamp);
  if (file.look.open && age < kWriterPause) {
    backlog_.hint_file(file.path, file.look, Clock::now() + kWriterPause - age);
    return true;
  }
  if (age < kSettleTime) {
    try_again(file, kSettleTime - age);
    return true;
  }
  return false;
}

void Intake::try_again(OpenFile& file, Clock::duration delay) {
  if (++file.look.unsettled > kPatience) {
    file.look.since = backlog_.epoch();
    file.look.unsettled = 0;
    file.look.open = true;
  }
  backlog_.hint_file(file.path, file.look, Clock::now() + delay);
}

void Intake::take_digest(const std::string& path, const Outcome<job::Digest>& digest) {
  OpenFile& file = under_way_.at(path);
  const auto slot = confirm(file);
  if (!slot) {
    finish(path);
    return;
  }

  if (!digest) {
    skip(*slot, file, digest.error());
  } else if (const auto known = catalog_.picture_with(*digest)) {
    put(*slot, file, {.picture = *known});
  } else if (const auto failure = failures_.find(*digest); failure != failures_.end()) {
    skip(*slot, file, failure->second);
  } else if (std::vector<std::string>& paths = decoding_[*digest]; !paths.empty()) {
    paths.push_back(path);
    ++waiting_twins_;
    return;
  } else {
    paths.push_back(path);
    const Schema& schema = catalog_.schema();
    queue_.submit(job::Read(schema.attributes(), ~schema.deferred()), file.descriptor,
                  file.status.stamp.size,
                  [this, content = *digest](const Outcome<job::Read>& values) {
                    take_values(content, values);
                  });
    return;
  }
  finish(path);
}

void Intake::take_values(const Content& content, const Outcome<job::Read>& values) {
  const std::vector<std::string> paths = std::move(decoding_.extract(content).mapped());
  waiting_twins_ -= paths.size() - 1;
  ++decoded_;

  OpenFile& file = under_way_.at(paths.front());
  if (const auto slot = confirm(file); slot && values) {
    put(*slot, file, {.picture = catalog_.put(content, *values)});
  } else if (slot) {
    if (values.error().fault != Fault::kUnreadable) {
      failures_[content] = values.error();
    }
    skip(*slot, file, values.error());
  }
  finish(paths.front());

  for (const std::string& twin : std::span(paths).subspan(1)) {
    take_digest(twin, content);
  }
}

/// What was read counts only if the path still leads to the file, and that has not changed.
std::optional<Intake::Slot> Intake::confirm(OpenFile& file) {
  const auto slot = slot_of(file.path);
  const auto named = status_at(file.real_path());
  const auto held =
      ask_about(file.real_path(), [number = file.descriptor.get()] { return status_of(number); });
  if (slot &&
      (!named || !held || named->stamp != file.status.stamp || held->stamp != file.status.stamp)) {
    try_again(file, kSettleTime);
    return std::nullopt;
  }
  return slot;
}

void Intake::finish(const std::string& path) {
  close_without_waiting(std::move(under_way_.extract(path).mapped().descriptor));
  if (under_way_.empty() && backlog_.files() == 0) {
    failures_.clear();
  }
}

void Intake::put(const Slot& slot, const OpenFile& file, FileEntry entry) {
  ++done_;
  entry.folder = slot.folder;
  entry.name = name_of(file.path);
  entry.stamp = file.status.stamp;
  entry.is_link = !file.target.empty();

  // inotify tells only of the name through which a file with several was written.
  if (slot.row && file.status.links > 1) {
    if (const FileEntry old = catalog_.file(*slot.row);
        old.picture != entry.picture || old.fault != entry.fault) {
      for (const std::string& other : catalog_.names_of(file.status.stamp)) {
        backlog_.add_file(other, {.since = file.look.since, .fresh = file.look.fresh});
      }
    }
  }
  is_fresh_ |= catalog_.put(entry) && file.look.fresh;
}

void Intake::skip(const Slot& slot, const OpenFile& file, const Failure& failure) {
  if (failure.fault == Fault::kNotAPicture && !has_picture_suffix(name_of(file.path))) {
    drop(slot, file);
  } else {
    put(slot, file, skipped_file({}, failure));
  }
}

/// Hides the row of a link whose file is away, and keeps its picture for when that is back.
void Intake::set_aside(const Slot& slot, const OpenFile& file) {
  if (!slot.row) {
    return;
  }
  const FileEntry known = catalog_.file(*slot.row);
  if (!known.is_link) {
    drop(slot, file);
    return;
  }
  const Failure failure{Fault::kUnreadable, "leads to a drive or a folder that is away"};
  FileEntry entry = skipped_file(known, failure);
  entry.picture = known.picture;
  is_fresh_ |= catalog_.put(entry) && file.look.fresh;
}

void Intake::drop(const Slot& slot, const OpenFile& file) {
  if (slot.row) {
    catalog_.remove(slot.folder, *slot.row);
    is_fresh_ |= file.look.fresh;
  }
}

void Intake::abandon() {
  for (auto& [path, file] : under_way_) {
    close_without_waiting(std::move(file.descriptor));
  }
  under_way_.clear();
  decoding_.clear();
  waiting_twins_ = 0;
}

bool Intake::holds(Epoch epoch, std::string_view folder) const {
  return std::ranges::any_of(below(under_way_, folder),
                             [&](const auto& file) { return file.second.look.since <= epoch; });
}

}  // namespace akind
