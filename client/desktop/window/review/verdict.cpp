#include "client/desktop/window/review/verdict.hpp"

#include <algorithm>
#include <array>

#include "client/desktop/window/notices.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

/// A file can have thousands of names.
constexpr std::size_t kMostReasons = 4;

bool is_series(const Group& group) {
  return !group.kind.empty();
}

bool needs_look(const Match& file) {
  return !file.damage.empty() || (file.redundant == false && file.stays.empty());
}

bool has_later_file(const ReviewedGroup& each, bool (*is_such)(const Match&)) {
  return std::any_of(each.group.files.begin() + 1, each.group.files.end(), is_such);
}

bool is_copy(const Match& file) {
  return file.relation != Relation::kIdentical;
}

constexpr Kind kWithTicks = {"With Ticks",
                             [](const ReviewedGroup& each) { return each.ticked.files > 0; }};
constexpr Kind kWithoutTicks = {"No Ticks",
                                [](const ReviewedGroup& each) { return each.ticked.files == 0; }};

constexpr std::array<Kind, 7> kDuplicateKinds = {{
    {"All Kinds", [](const ReviewedGroup& /*each*/) { return true; }},
    {"To Review", [](const ReviewedGroup& each) { return has_later_file(each, needs_look); }},
    {"Identical", [](const ReviewedGroup& each) { return !has_later_file(each, is_copy); }},
    {"Copies", [](const ReviewedGroup& each) { return has_later_file(each, is_copy); }},
    {"Damaged",
     [](const ReviewedGroup& each) {
       return !std::ranges::all_of(each.group.files, &std::string::empty, &Match::damage);
     }},
    kWithTicks,
    kWithoutTicks,
}};

constexpr std::array<Kind, 7> kSeriesKinds = {{
    kDuplicateKinds[0],
    {"Bursts", [](const ReviewedGroup& each) { return each.group.kind == "burst"; }},
    {"Repeated", [](const ReviewedGroup& each) { return each.group.kind == "repeated shots"; }},
    {"Brackets", [](const ReviewedGroup& each) { return each.group.kind == "bracket"; }},
    {"Focus Stacks", [](const ReviewedGroup& each) { return each.group.kind == "focus stack"; }},
    kWithTicks,
    kWithoutTicks,
}};

}  // namespace

std::string verdict_on(const Match& file, const Group& group) {
  if (is_series(group)) {
    return (is_first(file) ? "★ " : "") + sentence(frame_phrase(file));
  }
  if (is_first(file)) {
    return "★ Keep";
  }
  return sentence(advice_word(file, Dupes())) + ": " +
         relation_phrase(file.relation, file.differences);
}

std::string reasons_for(const Match& file, const Group& group) {
  std::vector<std::string> notes =
      is_series(group) && !is_first(file) ? notes_on(file) : notes_on(file, group);
  notes.resize(std::min(notes.size(), kMostReasons));
  std::string text;
  for (const std::string& note : notes) {
    text += (text.empty() ? "" : ". ") + sentence(note);
  }
  return text;
}

std::size_t first_to_see(const Group& group) {
  const auto found = std::find_if(group.files.begin() + 1, group.files.end(), needs_look);
  return found == group.files.end() ? 1 : found - group.files.begin();
}

void style_verdict(GtkWidget* label, const Match& file, const Group& group) {
  set_class(label, "good", is_first(file));
  set_class(label, "doubtful", !file.damage.empty() || (!is_series(group) && needs_look(file)));
}

std::string state_of(const ReviewedGroup& each) {
  const std::size_t files = each.group.files.size();
  const std::string size = is_series(each.group)
                               ? sentence(each.group.kind) + " of " + number_phrase(files)
                               : count_phrase(files, "file");
  if (each.is_kept) {
    return size + ", all kept";
  }
  if (each.ticked.files > 0) {
    return size + ", " + number_phrase(each.ticked.files) + " ticked (" +
           size_phrase(each.ticked.bytes) + ")";
  }
  return size + (!is_series(each.group) && has_later_file(each, needs_look) ? ", to review" : "");
}

std::span<const Kind> kinds_of_duplicates() {
  return kDuplicateKinds;
}

std::span<const Kind> kinds_of_series() {
  return kSeriesKinds;
}

}  // namespace akin::window
