#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "libsig/codes/meaning.hpp"

/// Running the network takes long, so these work on files of its vectors: one after another, as
/// they lie in memory.
namespace model_tool {

/// The vectors of the pictures in a folder, or of the lines of a text file.
std::vector<sig::Meaning> embed_all(const std::filesystem::path& pack,
                                    const std::filesystem::path& input);

std::unique_ptr<sig::MeaningSpace> fit_meaning_space(const std::filesystem::path& pictures,
                                                     const std::filesystem::path& texts);

/// Prints how much of the best 20 the codes keep, for the pictures and the texts as queries.
void study_meaning_stages(const std::filesystem::path& pictures,
                          const std::filesystem::path& texts);

}  // namespace model_tool
