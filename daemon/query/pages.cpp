#include <boost/unordered/unordered_flat_set.hpp>

#include "client/protocol/base64.hpp"
#include "daemon/query/query.hpp"
#include "daemon/refusal.hpp"

// A cursor lists the matches of the earlier pages, by a hash of each path. An offset would repeat
// some and skip others: the index changes, and a longer list is drawn from more candidates.

namespace akind {
namespace {

using PathHash = std::uint64_t;

PathHash path_hash(const akin::File& file) {
  return checksum(file.path.native());
}

std::vector<PathHash> shown_before(const std::string& cursor) {
  const std::optional<akin::Bytes> bytes = akin::from_base64(cursor);
  if (!bytes || bytes->size() % sizeof(PathHash) != 0) {
    refuse(akin::ErrorCode::kBadRequest,
           "the cursor is none that an answer gave; an empty one asks for the first page");
  }
  std::vector<PathHash> hashes(bytes->size() / sizeof(PathHash));
  std::ranges::copy(*bytes, std::as_writable_bytes(std::span(hashes)).begin());
  return hashes;
}

}  // namespace

akin::Answer find_page(const akin::Find& request, const Context& context) {
  const std::size_t most = request.stack ? akin::kMaxStacks : akin::kMaxCount;
  if (!request.cursor || request.count == 0 || request.count > most) {
    return find(request, context);
  }
  std::vector<PathHash> shown = shown_before(*request.cursor);

  // One more tells whether there is a next page.
  akin::Find longer = request;
  longer.count = std::min(most, shown.size() + request.count + 1);
  akin::Answer answer = find(longer, context);

  const boost::unordered_flat_set<PathHash> earlier(shown.begin(), shown.end());
  const auto was_shown = [&](const akin::File& file) { return earlier.contains(path_hash(file)); };
  std::erase_if(answer.matches, [&](const akin::Match& match) {
    return was_shown(match) || std::ranges::any_of(match.copies, was_shown);
  });

  if (answer.matches.size() > request.count) {
    answer.matches.resize(request.count);
    std::ranges::transform(answer.matches, std::back_inserter(shown), path_hash);
    akin::append_base64(answer.cursor.emplace(), std::as_bytes(std::span(shown)));
  }
  return answer;
}

}  // namespace akind
