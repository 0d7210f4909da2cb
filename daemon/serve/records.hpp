#pragma once

#include "akin/protocol.hpp"
#include "daemon/index/imports.hpp"
#include "daemon/query/files.hpp"
#include "daemon/query/signature.hpp"

/// Signatures as they travel between machines. See docs/protocol.md.
namespace akind {

/// `model` made the signature's codes.
akin::Record record_of(const NamedFile& file, const Signature& signature, const sig::Model& model);

/// Refuses a record that is damaged, or whose signature cannot be compared with this release's.
ImportedFile file_in(const akin::Record& record);

}  // namespace akind
