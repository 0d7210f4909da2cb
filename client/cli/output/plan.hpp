#pragma once

#include <span>

#include "client/tidy/moves.hpp"

/// What `akin tidy` and `akin undo` print.
namespace akin::cli {

/// By folder. A long plan names its files only if `lists_all`, and ends with a line for each tree.
void print_plan(const tidy::Plan& plan, bool lists_all);

/// A line of JSON for each file.
void print_json(const tidy::Plan& plan);
void print_json(std::span<const tidy::Move> moves, bool are_back);
void print_json(std::span<const tidy::Problem> problems);

/// A notice for each reason. `outcome` says what has become of the files, as "left" does.
void notify_problems(std::span<const tidy::Problem> problems, std::string_view outcome);

}  // namespace akin::cli
