#pragma once

#include "daemon/workers/jobs.hpp"

/// The network as a worker runs it. `pack` is a descriptor; its towers are kept for the next job.
namespace akind {

tl::expected<sig::Meaning, Failure> meaning_of(const sig::Picture& picture, int pack);
tl::expected<sig::Meaning, Failure> meaning_of(std::string_view words, int pack);

}  // namespace akind
