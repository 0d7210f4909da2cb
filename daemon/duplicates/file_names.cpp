#include "daemon/duplicates/file_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "client/protocol/companions.hpp"

namespace akind {
namespace {

/// In bytes. Shorter words are prefixes and joining words, as in "Copy of".
constexpr std::size_t kShortestWord = 3;

constexpr auto kMachineWords = std::to_array<std::string_view>(
    {// Of cameras, scanners and programs.
     "img", "dsc", "dscf", "dscn", "pxl", "dji", "mvimg", "sam", "pano", "burst", "cover", "hdr",
     "image", "photo", "foto", "bild", "pic", "pict", "picture", "scan", "scanned", "page", "file",
     "screenshot", "screen", "shot", "from", "untitled", "download", "received", "whatsapp",
     "signal", "export", "original", "edited",
     // Of whatever makes a copy.
     "copy", "copie", "copia", "cópia", "kopie", "kopia", "von", "копия", "コピー", "のコピー",
     "副本", "복사본", "duplicate", "dup", "backup", "bak", "sync", "conflict"});

bool is_chosen(const std::string& word) {
  return word.size() >= kShortestWord && word.find_first_of("0123456789") == word.npos &&
         word.find_first_not_of("abcdef") != word.npos &&
         std::ranges::count(kMachineWords, word) == 0;
}

}  // namespace

bool is_counter_name(std::string_view name) {
  bool has_number = false;
  bool is_in_brackets = false;
  std::string word;
  for (const unsigned char letter : akin::shot_name(name) + ' ') {
    if (std::isalnum(letter) != 0 || letter > 0x7f) {
      word += static_cast<char>(letter);
      has_number |= !is_in_brackets && std::isdigit(letter) != 0;
      continue;
    }
    if (!is_in_brackets && is_chosen(word)) {
      return false;
    }
    word.clear();
    is_in_brackets = letter == '(' || (is_in_brackets && letter != ')');
  }
  return has_number;
}

}  // namespace akind
