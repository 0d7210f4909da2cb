#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "daemon/query/example.hpp"
#include "daemon/query/filter.hpp"
#include "daemon/query/order.hpp"

namespace akind {

/// All that the queries of one request share: a view, the files to search, the unwanted examples
/// and the words. It refers to the request. Once it is prepared, any thread may ask it.
class Searcher {
 public:
  /// Pictures among which a ranking by codes has its first matches, if those are known.
  using Contenders = std::optional<std::vector<PictureRow>>;

  /// Refuses what makes no sense, and reads nothing yet.
  Searcher(const akin::Find& request, const Context& context);

  const View& view() const { return *view_; }

  /// Has the folders indexed, selects the files, and reads the words. `liked` and `unliked` were
  /// read for view(), which may now be a later one; they are made fit for that.
  void prepare(std::span<Example> liked, std::vector<Example> unliked, const Context& context);

  /// Whether contenders() is quicker than a scan for each of some examples.
  bool can_share_scan() const;
  /// For each of `examples`, as the only one of a query.
  std::vector<Contenders> contenders(std::span<const Example> examples) const;

  akin::Answer answer(std::vector<Example> liked, const Context& context,
                      const Contenders& contenders = {}) const;

 private:
  const akin::Find& request_;
  /// What every answer says. Its count of pending files is taken before the view.
  akin::Answer common_;
  /// Has the pack that `order_` counts on.
  std::shared_ptr<const View> first_view_;
  std::shared_ptr<const View> view_;
  Order order_;
  Filter filter_;
  std::shared_ptr<const Selection> selection_;
  /// The part of it that is not offline.
  std::shared_ptr<const Selection> present_;
  bool needs_meanings_ = false;
  std::vector<Example> unliked_;
  std::optional<sig::Words> words_;
};

}  // namespace akind
