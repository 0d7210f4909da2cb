#pragma once

#include <span>
#include <string>

#include "daemon/query/example.hpp"

/// What requests need of the network and of the background pass that runs it.
namespace akind {

/// Takes up the pack that is in the data folder, or erases that and every vector.
void switch_meaning(bool is_on, const Context& context);

/// Refuses unless meaning is on and works. `purpose` starts a sentence: "searching by words".
void require_meaning(const View& view, std::string_view purpose);

/// Runs the image tower, unless the example has its vector. Says whether it has one afterwards: not
/// while meaning is off, nor if there is no file to read.
bool add_meaning(Example& example, const View& view, Pool& pool);
void add_meaning_or_refuse(Example& example, const View& view, Pool& pool);

/// Runs the text tower. Meaning must be on.
sig::Meaning read_words(const std::string& words, const View& view, Pool& pool);

/// The pictures that can be searched by meaning.
sig::RowSet covered_pictures(const Snapshot& snapshot);

/// Has the background pass take `folders` first, and waits for that, with progress, unless more
/// than `most` of their pictures are left. With no folders, it waits for the whole pass.
void await_meaning(std::span<const std::string> folders, const Context& context,
                   std::size_t most = SIZE_MAX);

}  // namespace akind
