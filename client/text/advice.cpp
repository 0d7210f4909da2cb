#include "client/text/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "client/text/phrases.hpp"

namespace akin {
namespace {

/// Words of Match::has that name a doubt, and not something held, with the gravest first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kDoubts = {{
    {kStaysProtected, "is in a folder to keep"},
    {kStaysKept, "is one that you chose to keep"},
    {"maybe the same file", "may be the first file under another name"},
    {"links", "is a link, or has other names that may need it"},
    {"a safer place", "is safer here than the first file, in a trash or a program's own library"},
    {"unchecked", "is not proved redundant"},
}};

}  // namespace

const char* advice_word(const Match& file, const Dupes& request) {
  if (is_first(file)) {
    return request.against ? "have" : "keep";
  }
  if (is_redundant(file)) {
    return file.stays.empty() ? "can go" : file.stays == kStaysBackup ? "backup" : "stays";
  }
  return file.stays.empty() ? "review" : "keep";
}

std::string has_phrase(const Match& file) {
  std::vector<std::string> held = file.has;
  std::string_view doubt;
  for (const auto& [word, phrase] : kDoubts) {
    if (std::erase(held, word) > 0 && doubt.empty()) {
      doubt = phrase;
    }
  }
  if (!held.empty()) {
    return "has its own: " + list_phrase(held);
  }
  return std::string(doubt.empty() ? kDoubts.back().second : doubt);
}

std::string frame_phrase(const Match& frame) {
  if (is_first(frame)) {
    return "best";
  }
  return frame.differences.empty() ? "about as good" : list_phrase(frame.differences);
}

std::string damage_phrase(const Match& file) {
  return file.damage.empty() ? "" : "damaged: it is " + file.damage;
}

std::vector<std::string> notes_on(const Match& file) {
  std::vector<std::string> notes;
  if (!file.damage.empty()) {
    notes.push_back(damage_phrase(file));
  }
  if (!file.drive.empty()) {
    notes.push_back("offline, on " + file.drive);
  }
  for (const Path& name : file.names) {
    notes.push_back("also named " + name.native());
  }
  return notes;
}

std::vector<std::string> notes_on(const Match& file, const Group& group) {
  std::vector<std::string> notes = notes_on(file);
  const auto after_damage = notes.begin() + (file.damage.empty() ? 0 : 1);
  if (is_first(file) && !group.why.empty()) {
    notes.insert(after_damage, "why: " + group.why);
  } else if (!is_first(file) && !is_redundant(file)) {
    notes.insert(after_damage, has_phrase(file));
  } else if (file.stays == kStaysBackup) {
    notes.insert(after_damage, "is on another drive, so tidying leaves it");
  } else if (file.stays == kStaysWhole) {
    notes.insert(after_damage, "tidying leaves it, so that its folder stays whole");
  } else if (file.stays == kStaysLinked) {
    notes.insert(after_damage, "has a hard link elsewhere, so tidying leaves it");
  } else if (file.instead) {
    notes.insert(after_damage, "in its place stays " + file.instead->native());
  }
  return notes;
}

void Tally::add(const Group& group) {
  std::uint64_t spared_bytes = 0;
  for (const Match& file : group.files) {
    if (is_redundant(file) && file.stays.empty()) {
      ++going;
    } else if (is_redundant(file)) {
      ++(file.stays == kStaysBackup ? backups : staying);
      spared_bytes += file.stays == kStaysLinked ? 0 : file.size;
    } else if (!is_first(file) && file.stays.empty()) {
      ++to_review;
    }
  }
  reclaimable += group.reclaimable - std::min(spared_bytes, group.reclaimable);
}

std::string Tally::phrase() const {
  std::vector<std::string> parts{going == 0 ? "no file can go"
                                            : fmt::format("{} can go ({} to reclaim)",
                                                          count_phrase(going, "file"),
                                                          size_phrase(reclaimable))};
  if (to_review > 0) {
    parts.push_back(number_phrase(to_review) + " to review");
  }
  if (staying > 0) {
    parts.push_back(number_phrase(staying) + " to stay");
  }
  if (backups > 0) {
    parts.push_back(count_phrase(backups, "backup"));
  }
  return list_phrase(parts);
}

std::string tally_phrase(const Group& group) {
  Tally tally;
  tally.add(group);
  return tally.phrase();
}

}  // namespace akin
