#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "akin/protocol.hpp"

/// What a user should know beside an answer. Each says nothing where there is nothing to say.
namespace akin::cli {

/// What a search has left out.
struct Omissions {
  std::uint64_t pending = 0;
  std::vector<Path> offline = {};
  /// Pictures that a search by meaning could not take in.
  std::uint64_t uncovered = 0;

  /// `cure` completes a sentence about the offline folders.
  void notify(const std::string& cure = "see 'akin status'") const;
  /// Sentences to follow the subtitle of a page, which may be read by someone else.
  std::string remark() const;
};

/// Quoted if a shell would need that, so that a suggested command can be pasted.
std::string shell_word(const std::string& word);

/// The command with the first few folders, ready to paste into a shell.
std::string suggestion(std::string command, const std::vector<Path>& folders);

/// These folders are not watched.
void notify_borrowed(const std::vector<Path>& folders);

/// So many files could not be read.
void notify_skipped(std::uint64_t files);

/// These labelled files could not be used.
void notify_missing(const std::vector<Path>& files);

}  // namespace akin::cli
