#pragma once

#include <span>

#include "client/meaning/published.hpp"
#include "client/meaning/setup.hpp"

namespace akin::setup {

/// Does what set_up_meaning() was asked, and reports all but the result. Throws Error.
MeaningChange carry_out(const MeaningSetup& setup, const PublishedModel& model);

/// All of akin-meaning, for a program that pins `model`. Gives its exit status.
int run(const PublishedModel& model, std::span<char* const> words);

}  // namespace akin::setup
