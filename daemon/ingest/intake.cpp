#include "daemon/ingest/intake.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

#include "daemon/ingest/crawler.hpp"
#include "daemon/ingest/sniffing.hpp"
#include "daemon/paths.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

// File times move in ticks of up to 10 ms. A file is read only once its tick is over, so that any
// later write changes its stamp.
constexpr auto kSettleTime = 15ms;

// A file that is still open is read once its writer has paused for this long.
constexpr auto kWriterPause = 1s;

// A file that has changed under the reader this often holds up `wait` no longer.
constexpr int kPatience = 4;

// Each file that waits for another with its bytes to be decoded holds a descriptor.
constexpr std::size_t kMostWaitingTwins = 256;

std::chrono::nanoseconds age_of(const Stamp& stamp) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::abs(now - std::chrono::nanoseconds(std::max<std::int64_t>(stamp.changed, 0)));
}

}  // namespace

std::optional<Intake::Slot> Intake::slot_of(Catalog& catalog, const std::string& path) const {
  const Root* root = store_.roots().covering(parent_of(path), exclusions_);
  const auto folder = catalog.folders().find(parent_of(path));
  if (root == nullptr || !folder ||
      (root->is_borrowed() && catalog.folders()[*folder].is_imported != 0)) {
    return std::nullopt;
  }
  return Slot{*folder, catalog.find(*folder, name_of(path))};
}

bool Intake::wants_more() const {
  return waiting_twins_ < kMostWaitingTwins && pool_.wants_more();
}

void Intake::start(Catalog& catalog, std::string path, FileLook look) {
  if (under_way_.contains(path)) {
    backlog_.hint_file(path, look, Clock::now() + kSettleTime);
    return;
  }
  const auto slot = slot_of(catalog, path);
  if (!slot) {
    return;
  }

  if (slot->row && (look.written || !look.fresh)) {
    catalog.distrust(*slot->row);
  }

  OpenFile file{std::move(path), look, {}, {}, {}};
  const auto status = status_of(AT_FDCWD, file.path.c_str());
  if (!status || status->kind != Kind::kFile) {
    if (status || errno == ENOENT || errno == ENOTDIR) {
      drop(catalog, *slot, file);
    }
    return;
  }
  file.status = *status;
  if (!look.written && reuse_by_stamp(catalog, *slot, file)) {
    return;
  }

  file.descriptor = open_quietly(AT_FDCWD, file.path.c_str());
  const Scent scent = sniff(file.descriptor);
  const int cause = scent == Scent::kUnreadable ? errno : 0;
  const bool is_expected = has_picture_suffix(name_of(file.path));
  if (cause == EMFILE || cause == ENFILE || cause == ENOMEM) {
    throw std::system_error(cause, std::generic_category(), "cannot open " + file.path);
  }
  if (cause == ENOENT || (scent != Scent::kPicture && !is_expected && !(cause != 0 && slot->row))) {
    drop(catalog, *slot, file);
  } else if (put_off(file)) {
    return;
  } else if (scent == Scent::kPicture) {
    under_way_[file.path] = look.since;
    pool_.submit(std::move(file));
  } else if (scent == Scent::kUnreadable) {
    const std::string reason = std::string("cannot be read: ") + std::strerror(cause);
    skip(catalog, *slot, file, Reading::failure(State::kUnreadable, reason));
  } else {
    const char* reason =
        status->stamp.size == 0 ? "is empty" : "is not a picture, despite its name";
    skip(catalog, *slot, file, Reading::failure(State::kDamaged, reason));
  }
}

bool Intake::reuse_by_stamp(Catalog& catalog, const Slot& slot, const OpenFile& file) {
  const Stamp& stamp = file.status.stamp;
  std::optional<Row> source;
  if (slot.row) {
    const Facts& facts = catalog.facts(*slot.row);
    if (is_current(facts, stamp, true)) {
      return true;
    }
    // It was not renamed, so a new change time may be an edit that kept the size and the date.
    if (facts.stamp.inode == stamp.inode && facts.stamp.born == stamp.born) {
      return false;
    }
    const bool was_imported = facts.stamp.inode == 0 && is_freshly_signed(facts);
    if (was_imported && facts.stamp.size == stamp.size && facts.stamp.modified == stamp.modified) {
      source = slot.row;
    }
  }

  // The same goes for a new change time under a new name, unless the renaming was seen.
  if (const auto former = source ? std::nullopt : catalog.renamed_from(stamp);
      former && (file.look.renamed || catalog.facts(*former).stamp == stamp)) {
    source = former;
  }
  if (source) {
    put(catalog, slot, file, catalog.entry(*source));
  }
  return source.has_value();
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

void Intake::collect(Catalog& catalog) {
  if (under_way_.empty() && backlog_.files() == 0) {
    failures_.clear();
  }
  for (auto& [file, reading] : pool_.collect()) {
    std::vector<OpenFile> twins;
    if (auto waiting =
            file.content ? twins_.extract(*file.content) : decltype(twins_)::node_type()) {
      twins = std::move(waiting.mapped());
      waiting_twins_ -= twins.size();
      decoded_ += reading ? 1 : 0;
    }
    carry_on(catalog, std::move(file), reading);

    for (OpenFile& twin : twins) {
      Reading digested;
      digested.head.content = *std::exchange(twin.content, std::nullopt);
      carry_on(catalog, std::move(twin), digested);
    }
  }
}

void Intake::carry_on(Catalog& catalog, OpenFile file, const std::optional<Reading>& reading) {
  under_way_.erase(file.path);
  const auto slot = slot_of(catalog, file.path);
  if (!slot) {
    return;
  }
  if (!reading) {
    backlog_.hint_file(file.path, file.look, Clock::now());
    return;
  }

  // What was read counts only if the path still leads to the file, and that has not changed.
  const auto named = status_of(AT_FDCWD, file.path.c_str());
  const auto held = status_of(file.descriptor.get());
  if (!named || !held || named->stamp != file.status.stamp || held->stamp != file.status.stamp) {
    try_again(file, kSettleTime);
    return;
  }

  if (reading->failed()) {
    if (file.content && reading->head.state != State::kUnreadable) {
      failures_[*file.content] = *reading;
    }
    skip(catalog, *slot, file, *reading);
  } else if (file.content) {
    Entry entry;
    entry.facts.content = *file.content;
    reading->fill(entry);
    entry.codes = store_.model().encode(entry.signature.appearance.descriptor);
    put(catalog, *slot, file, std::move(entry));
  } else if (const auto known = catalog.with_content(reading->head.content)) {
    put(catalog, *slot, file, catalog.entry(*known));
  } else if (const auto failure = failures_.find(reading->head.content);
             failure != failures_.end()) {
    skip(catalog, *slot, file, failure->second);
  } else {
    file.content = reading->head.content;
    under_way_[file.path] = file.look.since;
    if (const auto [twins, is_first] = twins_.try_emplace(*file.content); is_first) {
      pool_.submit(std::move(file));
    } else {
      twins->second.push_back(std::move(file));
      ++waiting_twins_;
    }
  }
}

void Intake::put(Catalog& catalog, const Slot& slot, const OpenFile& file, Entry entry) {
  ++done_;
  entry.folder = slot.folder;
  entry.name = name_of(file.path);
  entry.facts.stamp = file.status.stamp;

  if (slot.row) {
    const Facts& old = catalog.facts(*slot.row);
    const bool same_bytes = old.content == entry.facts.content && old.state == entry.facts.state;
    if (same_bytes && old.stamp == entry.facts.stamp && old.decoding == entry.facts.decoding &&
        old.tried_by == entry.facts.tried_by) {
      return;
    }
    // inotify tells only of the name through which a file with several was written.
    if (!same_bytes && file.status.links > 1) {
      for (const std::string& other : catalog.names_of(file.status.stamp)) {
        backlog_.add_file(other, {.since = file.look.since, .fresh = file.look.fresh});
      }
    }
  }
  is_fresh_ |= file.look.fresh;
  catalog.put(std::move(entry));
}

void Intake::skip(Catalog& catalog, const Slot& slot, const OpenFile& file,
                  const Reading& reading) {
  if (reading.head.is_picture == 0 && !has_picture_suffix(name_of(file.path))) {
    drop(catalog, slot, file);
    return;
  }
  Entry entry;
  entry.facts.state = reading.head.state;
  entry.facts.tried_by = release_version();
  entry.reason = reading.body;
  put(catalog, slot, file, std::move(entry));
}

void Intake::drop(Catalog& catalog, const Slot& slot, const OpenFile& file) {
  if (slot.row) {
    catalog.remove(slot.folder, *slot.row);
    is_fresh_ |= file.look.fresh;
  }
}

void Intake::abandon() {
  pool_.clear();
  under_way_.clear();
  twins_.clear();
  waiting_twins_ = 0;
}

bool Intake::holds(Epoch epoch, std::string_view folder) const {
  return std::ranges::any_of(below(under_way_, folder),
                             [&](const auto& file) { return file.second <= epoch; });
}

}  // namespace akind
