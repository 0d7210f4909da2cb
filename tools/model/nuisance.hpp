#pragma once

#include <random>

#include "tools/model/picture_set.hpp"

namespace model_tool {

/// `square` with the changes that its descriptor should ignore: mirrored, exposed differently, and
/// sometimes given a thin frame.
Square with_nuisances(const Square& square, std::mt19937& random);

}  // namespace model_tool
