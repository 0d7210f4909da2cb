#pragma once

#include "client/tidy/moves.hpp"

namespace akin::window {

/// Any thread may use it. Where a drive has no trash, its files stay.
tidy::Destination desktop_trash();

}  // namespace akin::window
