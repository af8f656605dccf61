#include "host/model/group_layout.hpp"

#include <algorithm>
#include <format>
#include <hastings/error.hpp>
#include <mutex>
#include <optional>

#include "host/support/parallel.hpp"

namespace hastings {

Layout discover_common_layout(const kernels::HostCode& code, const Groups& groups, int thread_count,
                              GroupErrors& errors) {
  std::mutex mutex;
  const auto try_discover_layout = [&](std::size_t group) -> std::optional<Layout> {
    try {
      return discover_layout(code, groups.data(group));
    } catch (const InputError& error) {
      const std::lock_guard lock(mutex);
      errors[group] = error.what();
      return std::nullopt;
    }
  };
  std::optional<Layout> common;
  std::size_t first = 0;
  while (first < groups.size() && !(common = try_discover_layout(first))) ++first;
  if (!common)
    throw InputError(errors.empty() ? "the data has no rows to group" : errors.begin()->second);

  parallel_for(groups.size() - first - 1, thread_count, [&](std::size_t offset, int /*thread*/) {
    const std::size_t group = first + 1 + offset;
    const std::optional<Layout> layout = try_discover_layout(group);
    const auto have_same_binding = [](const LayoutEntry& a, const LayoutEntry& b) {
      return a.binding.key == b.binding.key && a.binding.size == b.binding.size;
    };
    if (!layout || (layout->data_names == common->data_names &&
                    std::ranges::equal(layout->entries, common->entries, have_same_binding))) {
      return;
    }
    throw InputError(
        std::format("groups {} and {} differ in dimension or in names: {} parameters and {} "
                    "reported values against {} and {}. With --by, every group needs the same "
                    "parameters, reports and data names",
                    groups.label(first), groups.label(group), common->parameter_count,
                    common->reported_count - common->parameter_count, layout->parameter_count,
                    layout->reported_count - layout->parameter_count));
  });
  return std::move(*common);
}

}  // namespace hastings
