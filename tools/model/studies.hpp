#pragma once

#include <filesystem>
#include <span>

/// The measurements of docs/ that the command line cannot give. Each prints a table.
namespace model_tool {

/// How many matches `akin find` shows by default.
inline constexpr std::size_t kScreenful = 20;

using Folders = std::span<const std::filesystem::path>;

/// How often each named property holds, and how far it repeats another.
void study_properties(const std::filesystem::path& folder);

/// The processor time of each step from pixels to codes.
void study_costs(const std::filesystem::path& folder);

/// What a model fitted to `training` reaches on each of `tests`, with each block of features alone
/// and without it.
void study_blocks(const std::filesystem::path& training, Folders tests);

/// How much of the best 20 the coarse stages keep, with all of `folders` in one collection.
void study_stages(Folders folders);

/// The precision of one example against that of three from its class.
void study_examples(Folders folders);

/// Each hash on each feature of Henderson and Kavitha alone, by the labels of a CSV file.
void study_paper(const std::filesystem::path& csv);

}  // namespace model_tool
