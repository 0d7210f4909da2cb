#include "client/meaning/install.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <future>

#include "akin/places.hpp"
#include "client/lib/staged_file.hpp"
#include "client/lib/system_failure.hpp"
#include "client/meaning/download.hpp"
#include "client/meaning/hub.hpp"
#include "client/meaning/report.hpp"
#include "client/meaning/sources.hpp"
#include "client/text/phrases.hpp"
#include "libsig/meaning/pack.hpp"
#include "libsig/meaning/packer.hpp"

namespace akin::setup {
namespace {

namespace fs = std::filesystem;
using Origin = Source::Origin;

class Installer {
 public:
  Installer(const PublishedModel& model, std::optional<Path> from)
      : model_(model), from_(std::move(from)) {}

  /// Waits until no other akin-meaning works in this instance.
  void lock() {
    if (fs::create_directories(places_.data)) {
      fs::permissions(places_.data, fs::perms::owner_all);
    }
    lock_ = FileDescriptor(open(places_.data.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (flock(lock_.get(), LOCK_EX | LOCK_NB) == 0) {
      return;
    }
    if (errno == EWOULDBLOCK) {
      report_.progress(kWaitingForOther);
    }
    if (TEMP_FAILURE_RETRY(flock(lock_.get(), LOCK_EX)) != 0) {
      throw system_failure("lock " + places_.data.native());
    }
  }

  /// Reports the offer, and says whether there is anything to do.
  bool offer() {
    const FileDescriptor pack(open(places_.meaning_pack().c_str(), O_RDONLY | O_CLOEXEC));
    if (!pack || !sig::verify_pack(pack.get())) {
      sources_ = find_sources(model_, from_, downloads_);
    }
    send_offer();
    return !sources_.empty();
  }

  void install() {
    for (;;) {
      require_space();
      Source* const wrong = fetch_and_pack();
      if (wrong == nullptr) {
        return;
      }
      replace(*wrong);
      send_offer();
    }
  }

  /// Says whether there was a pack or a download.
  bool tell_daemon(bool on) {
    const bool had_pack = fs::exists(places_.meaning_pack());
    const bool had_download = fs::remove_all(downloads_) + fs::remove(interim_) > 0;
    Client().call(Meaning{.on = on});
    return had_pack || had_download;
  }

 private:
  std::uint64_t left_to_download() const {
    std::uint64_t bytes = 0;
    for (const Source& source : sources_) {
      bytes += source.left_to_download();
    }
    return bytes;
  }

  std::uint64_t published_size() const { return model_.files[0].size + model_.files[1].size; }

  void send_offer() const {
    const bool is_cached = !sources_.empty() && sources_.back().origin == Origin::kCache;
    const std::uint64_t download = left_to_download();
    const Path folder = from_ ? *from_ : is_cached ? cache_of(model_).value_or("") : downloads_;
    const bool is_remote = download > 0 || sources_.empty();
    Report::send(wire::item_line(ModelOffer{.model = model_.repository,
                                            .revision = model_.revision,
                                            .licence = model_.licence,
                                            .source = is_remote ? page_of(model_) : folder.native(),
                                            .bytes = published_size(),
                                            .download = download,
                                            .kept = model_.pack_size,
                                            .installed = sources_.empty()}));
  }

  void require_space() const {
    fs::remove(interim_);
    const std::uint64_t needed = left_to_download() + model_.pack_size;
    // Some FUSE file systems report no size at all.
    if (const auto space = fs::space(places_.data);
        space.capacity > 0 && space.available < needed) {
      throw Error(ErrorCode::kFailed,
                  fmt::format("not enough space in {}: the model needs {}{}, and {} is free",
                              places_.data.native(), size_phrase(needed),
                              left_to_download() > 0 ? " until it is packed" : "",
                              size_phrase(space.available)));
    }
  }

  /// Opens the source, after downloading what it lacks.
  FileDescriptor fetch(Source& source, std::uint64_t bytes_before) {
    if (source.left_to_download() == 0) {
      return source.open();
    }

    const Download wanted{.url = url_of(model_, source.file),
                          .path = source.path,
                          .size = source.file.size,
                          .on_bytes =
                              [&](std::uint64_t bytes) {
                                report_.progress(kDownloading, bytes_before + bytes,
                                                 published_size());
                              },
                          .on_pause = [&] { report_.progress(kWaitingForServer); }};

    fs::create_directory(downloads_);
    if (source.stored == 0) {
      fs::remove(source.path);
    }
    wanted.on_bytes(source.stored);
    try {
      download(wanted);
    } catch (const Error&) {
      // With nothing to resume, nothing stays.
      if (std::error_code absent; fs::is_empty(source.path, absent)) {
        fs::remove(source.path);
        rmdir(downloads_.c_str());
      }
      throw;
    }
    source.stored = source.file.size;
    return source.open();
  }

  /// Puts the pack in place, or else gives a source whose sum is wrong.
  Source* fetch_and_pack() {
    Source& tokenizer = sources_.front();
    const FileDescriptor tokenizer_file = fetch(tokenizer, 0);
    if (!tokenizer.is_genuine(tokenizer_file)) {
      return &tokenizer;
    }

    Source& weights = sources_.back();
    const FileDescriptor weights_file = fetch(weights, tokenizer.file.size);

    StagedFile pack(interim_, S_IRUSR | S_IWUSR);
    auto are_genuine =
        std::async(std::launch::async, [&] { return weights.is_genuine(weights_file); });
    const auto packed = sig::write_pack(
        weights_file.get(), tokenizer_file.get(), pack.file().get(),
        [&](std::uint64_t done, std::uint64_t total) { report_.progress(kPacking, done, total); });
    if (!are_genuine.get()) {
      return &weights;
    }
    if (!packed) {
      throw Error(ErrorCode::kFailed, packed.error());
    }

    if (fsync(pack.file().get()) != 0) {
      throw system_failure("write " + places_.meaning_pack().native());
    }
    pack.replace(places_.meaning_pack());
    sync_folder(places_.data);
    return nullptr;
  }

  /// What was found lying about gives way to a new download. A wrong file that the user named, or
  /// that the hub has just sent, is an error.
  void replace(Source& wrong) const {
    const auto refusal = [&](const std::string& name) {
      return Error(ErrorCode::kUnreadable,
                   fmt::format("{} is damaged, or another file: its SHA-256 sum is not {}", name,
                               wrong.file.sha256));
    };
    if (wrong.origin == Origin::kFolder) {
      throw refusal(wrong.path);
    }
    if (wrong.origin == Origin::kDownload) {
      fs::remove_all(downloads_);
      throw refusal(without_credentials(url_of(model_, wrong.file)));
    }
    if (wrong.origin == Origin::kEarlierDownload) {
      fs::remove(wrong.path);
    }
    wrong = Source::download(wrong.file, downloads_);
  }

  const PublishedModel& model_;
  const std::optional<Path> from_;
  const Places places_ = Places::from_environment();
  const Path downloads_ = places_.data / "meaning.download";
  const Path interim_ = places_.meaning_pack() += ".new";

  FileDescriptor lock_;
  Report report_;
  /// In the order of the model's files. Empty if a sound pack is there.
  std::vector<Source> sources_;
};

}  // namespace

MeaningChange carry_out(const MeaningSetup& setup, const PublishedModel& model) {
  Installer installer(model, setup.from);
  if (setup.dry_run) {
    installer.offer();
    return {};
  }

  installer.lock();
  if (!setup.on) {
    return {.changed = installer.tell_daemon(false)};
  }

  const bool is_needed = installer.offer();
  if (is_needed) {
    installer.install();
  }
  // Also with nothing to do, as the last run may have been killed just before this.
  installer.tell_daemon(true);
  return {.changed = is_needed};
}

}  // namespace akin::setup
