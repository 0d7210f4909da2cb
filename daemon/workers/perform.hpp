#pragma once

#include "daemon/workers/jobs.hpp"

namespace akind {

/// Does a job in this process, which must be a worker: it is the only way to a codec.
Reply perform(const Job& job, JobFiles files, const Attributes& attributes);

}  // namespace akind
