#include <fmt/format.h>

#include <algorithm>

#include "client/text/advice.hpp"
#include "client/text/phrases.hpp"
#include "client/tidy/missing.hpp"

namespace akin::tidy {
namespace {

std::string note_on_library(const MissingFile& file, const Path& have) {
  switch (file.reason) {
    case Lack::kHidden:
      return "the library has it only in a hidden place or a trash: " + have.native();
    case Lack::kSameFile:
      return "the library's file may be deleted with it: " + have.native();
    default:
      return fmt::format("the library's {} lacks: {}", have.native(), list_phrase(file.has));
  }
}

}  // namespace

const char* lack_word(Lack reason) {
  return std::array{"absent", "worse form", "hidden copy", "same file",
                    "link",   "unreadable", "changed"}
      .at(static_cast<std::size_t>(reason));
}

std::vector<std::string> notes_on(const MissingFile& file) {
  std::vector<std::string> notes;
  if (file.have) {
    notes.push_back(note_on_library(file, *file.have));
  }
  if (!file.error.empty()) {
    notes.push_back(file.error);
  }
  if (file.copy) {
    notes.push_back((file.existed == true ? "already at " : "copied to ") + file.copy->native());
  }
  for (const Path& picture : file.beside) {
    notes.push_back("with its picture, " + picture.native());
  }
  return notes;
}

std::string summary_phrase(const CardReport& report) {
  const std::string all = count_phrase(report.files, "file");
  if (report.missing.empty()) {
    const std::string redundant =
        report.redundant == 0
            ? ""
            : fmt::format("; the library has {} in a better form", number_phrase(report.redundant));
    return fmt::format("nothing is missing of {}{}", all, redundant);
  }

  std::uint64_t bytes = 0;
  std::uint64_t copied = 0;
  std::uint64_t existed = 0;
  for (const MissingFile& file : report.missing) {
    bytes += file.size;
    copied += file.existed == false;
    existed += file.existed == true;
  }

  const std::uint64_t count = report.missing.size();
  const char* verb =
      count == copied + existed ? (count == 1 ? "was" : "were") : (count == 1 ? "is" : "are");
  std::vector parts{
      fmt::format("{} of {} {} missing ({})", number_phrase(count), all, verb, size_phrase(bytes))};
  const std::uint64_t left = copied + existed > 0 ? count - copied - existed : 0;
  for (const auto& [number, words] :
       {std::pair(copied, "copied and verified"), std::pair(existed, "copied before"),
        std::pair(left, "not copied")}) {
    if (number > 0) {
      parts.push_back(fmt::format("{} {}", number_phrase(number), words));
    }
  }
  return list_phrase(parts);
}

}  // namespace akin::tidy
