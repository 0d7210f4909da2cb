#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "daemon/index/disk.hpp"

namespace akind {

/// What becomes of the writes that were not synced when the power fails.
enum class Unsynced { kKept, kDropped, kTorn };

/// A disk that passes calls on to real files, and keeps track of what would survive a power cut.
/// It follows one file name, that of the last rename.
class FaultyDisk : public Disk {
 public:
  static constexpr int kShortWrite = -1;

  /// Called before every call.
  std::function<void()> on_step = [] {};
  /// The call of this number fails with `fault`, an errno or kShortWrite.
  int failing_call = -1;
  int fault = 0;
  int calls = 0;

  /// What the file would hold after a power cut now.
  std::string after_power_cut(Unsynced unsynced) {
    const bool renamed = unsynced == Unsynced::kKept || (unsynced == Unsynced::kTorn && flip());
    return surviving(renamed ? *named_ : *durably_named_, unsynced);
  }

  FileDescriptor create(const std::filesystem::path& path) override {
    step();
    FileDescriptor file = Disk::create(path);
    last_created_ = files_[file.get()] = std::make_shared<File>();
    return file;
  }

  void allocate(int file, std::uint64_t offset, std::uint64_t length) override {
    step();
    Disk::allocate(file, offset, length);
    files_.at(file)->size = std::max(files_.at(file)->size, offset + length);
  }

  std::size_t write(int file, std::span<const std::byte> bytes, std::uint64_t offset) override {
    // A write that fails may have written some of its bytes.
    const bool is_short = calls == failing_call;
    on_step();
    bytes = bytes.first(is_short ? (bytes.size() + 1) / 2 : bytes.size());
    const std::size_t written = Disk::write(file, bytes, offset);
    files_.at(file)->unsynced.emplace_back(
        offset, std::string(reinterpret_cast<const char*>(bytes.data()), written));
    count_call();
    return written;
  }

  void sync(int file) override {
    on_step();
    // Linux forgets the pages that it failed to write, so a later sync does not bring them back.
    File& synced = *files_.at(file);
    const bool fails = calls == failing_call && fault != kShortWrite;
    synced.durable = surviving(synced, fails ? Unsynced::kTorn : Unsynced::kKept);
    synced.unsynced.clear();
    count_call();
  }

  void rename(const std::filesystem::path& from, const std::filesystem::path& to) override {
    step();
    Disk::rename(from, to);
    named_ = last_created_;
  }

  void sync_folder(const std::filesystem::path& /*folder*/) override {
    step();
    durably_named_ = named_;
  }

 private:
  struct File {
    std::string durable;
    std::uint64_t size = 0;
    std::vector<std::pair<std::uint64_t, std::string>> unsynced;
  };

  // Finer than a sector, so that even the shortest header can tear.
  static constexpr std::size_t kGrain = 128;

  bool flip() { return random_() % 2 == 0; }

  void step() {
    on_step();
    count_call();
  }

  void count_call() {
    if (calls++ == failing_call && fault != kShortWrite) {
      throw std::system_error(fault, std::generic_category(), "simulated");
    }
  }

  std::string surviving(const File& file, Unsynced unsynced) {
    std::string bytes = file.durable;
    if (unsynced == Unsynced::kDropped) {
      return bytes;
    }
    if (unsynced == Unsynced::kKept || flip()) {
      bytes.resize(std::max<std::size_t>(bytes.size(), file.size));
    }
    for (const auto& [offset, written] : file.unsynced) {
      const bool whole = unsynced == Unsynced::kKept || flip();
      for (std::size_t at = 0; at < written.size(); at += kGrain) {
        if (const std::string part = written.substr(at, kGrain); whole || flip()) {
          bytes.resize(std::max(bytes.size(), offset + at + part.size()));
          bytes.replace(offset + at, part.size(), part);
        }
      }
    }
    return bytes;
  }

  std::mt19937 random_{1};
  std::map<int, std::shared_ptr<File>> files_;
  std::shared_ptr<File> last_created_;
  std::shared_ptr<File> named_;
  std::shared_ptr<File> durably_named_;
};

}  // namespace akind
