#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "daemon/index/disk.hpp"
#include "tests/unit/daemon/scratch_folder.hpp"

namespace akind {

/// What becomes of the writes that were not synced when the power fails.
enum class Unsynced { kKept, kDropped, kTorn };

/// A disk that passes calls on to the real files of one folder, and keeps track of what would
/// survive a power cut.
class FaultyDisk : public Disk {
 public:
  static constexpr int kShortWrite = -1;

  /// What `folder` holds now counts as durable.
  explicit FaultyDisk(std::filesystem::path folder) : folder_(std::move(folder)) {
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
      follow(entry.path()).durable = read_if_present(entry.path()).value_or("");
    }
    durable_names_ = names();
  }

  /// Called before every call.
  std::function<void()> on_step = [] {};
  /// The call of this number fails with `fault`, an errno or kShortWrite.
  int failing_call = -1;
  int fault = 0;
  int calls = 0;

  /// Gives `check` a copy of the folder for each way in which the power might fail now.
  void after_power_cuts(const std::function<void(const ScratchFolder&)>& check) {
    for (const Unsynced unsynced : {Unsynced::kKept, Unsynced::kDropped, Unsynced::kTorn}) {
      const bool is_listed = unsynced == Unsynced::kKept || (unsynced == Unsynced::kTorn && flip());
      const ScratchFolder copy;
      for (const auto& [name, inode] : is_listed ? names() : durable_names_) {
        copy.write(name, surviving(files_.at(inode), unsynced));
      }
      check(copy);
    }
  }

  FileDescriptor create(const std::filesystem::path& path) override {
    step();
    FileDescriptor file = Disk::create(path);
    follow(path);
    return file;
  }

  void allocate(int file, std::uint64_t offset, std::uint64_t length) override {
    step();
    Disk::allocate(file, offset, length);
    file_of(file).size = std::max(file_of(file).size, offset + length);
  }

  std::size_t write(int file, std::string_view bytes, std::uint64_t offset) override {
    // A write that fails may have written some of its bytes.
    const bool is_short = calls == failing_call;
    on_step();
    bytes = bytes.substr(0, is_short ? (bytes.size() + 1) / 2 : bytes.size());
    const std::size_t written = Disk::write(file, bytes, offset);
    file_of(file).unsynced.emplace_back(offset, bytes.substr(0, written));
    count_call();
    return written;
  }

  void truncate(int file, std::uint64_t length) override {
    step();
    Disk::truncate(file, length);
    file_of(file).end = length;
  }

  void sync(int file) override {
    on_step();
    // Linux forgets the pages that it failed to write, so a later sync does not bring them back.
    File& synced = file_of(file);
    const bool fails = calls == failing_call && fault != kShortWrite;
    synced.durable = surviving(synced, fails ? Unsynced::kTorn : Unsynced::kKept);
    synced.unsynced.clear();
    synced.end = SIZE_MAX;
    count_call();
  }

  void rename(const std::filesystem::path& from, const std::filesystem::path& to) override {
    step();
    Disk::rename(from, to);
  }

  void sync_folder(const std::filesystem::path& /*folder*/) override {
    step();
    durable_names_ = names();
  }

 private:
  struct File {
    /// Keeps its inode number from being used again.
    FileDescriptor held;
    std::string durable{};
    std::uint64_t size = 0;
    std::vector<std::pair<std::uint64_t, std::string>> unsynced{};
    /// Where a truncation that is not synced cuts it.
    std::size_t end = SIZE_MAX;
  };

  // Finer than a sector, so that even the shortest header can tear.
  static constexpr std::size_t kGrain = 128;

  static ino_t inode_of(const FileDescriptor& file) { return inode_of(file.get()); }
  static ino_t inode_of(int file) {
    struct stat status {};
    fstat(file, &status);
    return status.st_ino;
  }

  File& file_of(int file) { return files_.at(inode_of(file)); }

  File& follow(const std::filesystem::path& path) {
    FileDescriptor held(open(path.c_str(), O_PATH | O_CLOEXEC));
    const ino_t inode = inode_of(held);
    return files_[inode] = {std::move(held)};
  }

  std::map<std::string, ino_t> names() const {
    std::map<std::string, ino_t> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
      found[entry.path().filename()] = inode_of(FileDescriptor(open(entry.path().c_str(), O_PATH)));
    }
    return found;
  }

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
    return unsynced == Unsynced::kKept || flip() ? bytes.substr(0, file.end) : bytes;
  }

  std::filesystem::path folder_;
  std::mt19937 random_{1};
  std::map<ino_t, File> files_;
  std::map<std::string, ino_t> durable_names_;
};

}  // namespace akind
