#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "akin/protocol.hpp"

namespace akin::cli {

/// Reads a table with the columns `path`, `labels` and, optionally, `split`. A file named in
/// several rows gets the labels of all. Throws Error, whose reason starts with the line.
std::vector<LabelledFile> parse_labels(std::string_view csv, const Path& folder);

/// The same for a file named on the command line, with paths relative to its folder.
std::vector<LabelledFile> read_labels(const std::string& argument);

/// A folder named on the command line in place of a table. Throws Error if it is a table after all.
Path folder_of_classes(const std::string& argument);

}  // namespace akin::cli
