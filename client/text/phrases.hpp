#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "akin/protocol.hpp"

namespace akin {

/// Valid UTF-8 on one line. Stray bytes, control characters and marks that reorder text are written
/// as escapes such as \n, \x1b and \u202e.
std::string printable(std::string_view text);

/// "12,345".
std::string number_phrase(std::uint64_t number);

/// "1 picture", "1,200 pictures".
std::string count_phrase(std::uint64_t count, std::string_view noun);

/// "3 files or folders": what is pending includes the folders that are yet to be listed.
std::string pending_phrase(std::uint64_t count);

/// "/mnt/photos is offline, and was not searched", for one folder or more.
std::string offline_phrase(const std::vector<Path>& folders);

/// "51.2 kB", in powers of 1000 as file managers count.
std::string size_phrase(std::uint64_t bytes);

/// "under a minute", "about 12 minutes", "about 3 hours".
std::string duration_phrase(std::uint64_t seconds);

/// "640×480".
std::string dimensions_phrase(const File& file);

/// "640×480 · 51.2 kB".
std::string facts_phrase(const File& file);

/// "1,200 of 5,000 pictures, about 4 minutes left".
std::string pass_phrase(const MeaningStatus& pass);

/// "a, b, c".
std::string list_phrase(const std::vector<std::string>& words);

/// "identical", "copy" or "similar".
std::string_view relation_word(Relation relation);

/// "Identical", "Copies" or "Similar".
const char* relation_heading(Relation relation);

/// "identical", "copy", or "copy (smaller, mirrored)".
std::string relation_phrase(Relation relation, const std::vector<std::string>& differences);

}  // namespace akin
