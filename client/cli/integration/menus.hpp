#pragma once

/// This user's entries in the file managers and among the applications. Both throw Error.
namespace akin::cli {

/// Adds those that no package has installed for everyone.
void add_menus();
void remove_menus();

}  // namespace akin::cli
