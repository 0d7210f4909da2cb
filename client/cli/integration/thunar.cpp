#include "client/cli/integration/thunar.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <memory>
#include <vector>

#include "akin/protocol.hpp"

// Expat 2.9 deprecates its calls for positions, for 64-bit ones that earlier versions lack.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace akin::cli {
namespace {

/// Thunar keeps an action's id when the user edits or reorders it.
constexpr std::string_view kOwnIdPrefix = "akin-";

struct ByteRange {
  std::size_t start = 0;
  std::size_t end = 0;
};

/// Where in the text akin's actions are, and where the list ends.
struct ActionList {
  XML_Parser parser = nullptr;
  std::vector<std::string> open_elements = {};
  std::size_t action_start = 0;
  std::string action_id = {};

  std::vector<ByteRange> own_actions = {};
  std::string root = {};
  /// Empty for <actions/>, which has no end tag.
  ByteRange end_tag = {};

  ByteRange current() const {
    const auto start = static_cast<std::size_t>(XML_GetCurrentByteIndex(parser));
    return {start, start + XML_GetCurrentByteCount(parser)};
  }
};

void on_start_tag(void* context, const char* name, const char** /*attributes*/) {
  ActionList& list = *static_cast<ActionList*>(context);
  list.open_elements.emplace_back(name);
  if (list.open_elements.size() == 2) {
    list.action_start = list.current().start;
    list.action_id.clear();
  }
}

void on_characters(void* context, const char* text, int length) {
  ActionList& list = *static_cast<ActionList*>(context);
  if (list.open_elements.back() == "unique-id") {
    list.action_id.append(text, length);
  }
}

void on_end_tag(void* context, const char* name) {
  ActionList& list = *static_cast<ActionList*>(context);
  list.open_elements.pop_back();
  if (list.open_elements.size() == 1 && list.action_id.starts_with(kOwnIdPrefix)) {
    list.own_actions.push_back({list.action_start, list.current().end});
  } else if (list.open_elements.empty()) {
    list.root = name;
    list.end_tag = list.current();
  }
}

ActionList scan_actions(std::string_view text) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreate(nullptr), XML_ParserFree);
  ActionList list{parser.get()};
  XML_SetUserData(list.parser, &list);
  XML_SetElementHandler(list.parser, on_start_tag, on_end_tag);
  XML_SetCharacterDataHandler(list.parser, on_characters);

  if (XML_Parse(list.parser, text.data(), static_cast<int>(text.size()), 1) != XML_STATUS_OK) {
    throw Error(ErrorCode::kFailed,
                fmt::format("line {}: {}", XML_GetCurrentLineNumber(list.parser),
                            XML_ErrorString(XML_GetErrorCode(list.parser))));
  }
  if (list.root != "actions") {
    throw Error(ErrorCode::kFailed, "it is no list of actions");
  }
  return list;
}

}  // namespace

std::string with_thunar_actions(std::string_view list, std::string_view actions) {
  if (list.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    return actions.empty() ? std::string(list) : with_thunar_actions(kNoThunarActions, actions);
  }

  const ActionList found = scan_actions(list);
  std::string merged(list);
  if (found.end_tag.start != found.end_tag.end) {
    merged.insert(found.end_tag.start, actions);
  } else if (!actions.empty()) {
    merged.replace(merged.rfind("/>", found.end_tag.start), 2,
                   fmt::format(">\n{}</actions>", actions));
  }

  for (auto own = found.own_actions.rbegin(); own != found.own_actions.rend(); ++own) {
    merged.erase(own->start, own->end - own->start + (list[own->end] == '\n' ? 1 : 0));
  }
  return merged;
}

}  // namespace akin::cli

#pragma GCC diagnostic pop
