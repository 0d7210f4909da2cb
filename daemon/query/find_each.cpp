#include "daemon/query/query.hpp"

namespace akind {

akin::Count find_each(const akin::FindEach& request, const Context& context,
                      const std::function<void(const akin::Finding&)>& take) {
  const std::size_t examples = request.examples.size();
  const std::size_t total = examples + request.words.size();
  for (std::size_t done = 0; done < total; ++done) {
    context.progress("searching", done, total);
    akin::Find query = request.query;
    if (done < examples) {
      query.examples = {request.examples[done]};
    } else {
      query.words = request.words[done - examples];
    }

    akin::Finding finding;
    try {
      finding.answer = find_page(query, context);
    } catch (const akin::Error& error) {
      finding.error = akin::Failure{error.code(), error.what()};
    }
    take(finding);
  }
  return {total};
}

}  // namespace akind
