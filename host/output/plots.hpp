// The report's plots. Each render function returns an inline SVG of bounded size, or an empty
// string if there is no data to plot.
#pragma once

#include <cstddef>
#include <hastings/result.hpp>
#include <span>
#include <string>
#include <string_view>

#include "host/output/svg.hpp"

namespace hastings::output {

/// Returns the axis range for the marginal distribution of a quantity.
Extent compute_marginal_extent(const Summary& summary);

/// Draws one bar for each value of an integer quantity, or otherwise for each histogram bin.
void draw_marginal(Svg& svg, const Summary& summary, const Scale& x, double top, double bottom);

/// Plots the marginal distribution with its median and central 90% interval.
std::string render_marginal_plot(const Summary& summary);

/// Plots the marginals on the diagonal, and a scatter plot of each pair of quantities below it.
std::string render_corner_plot(const Result& result, std::span<const std::size_t> quantity_indices);

/// Plots `column` of the first few chains against the step, during warm-up and sampling.
std::string render_trace_plot(const Result& result, std::size_t column, std::string_view name);

std::string render_autocorrelation_plot(const Draws& draws, std::size_t column,
                                        std::string_view name);

/// Plots the median and central 90% interval of one quantity in each group.
std::string render_interval_plot(std::span<const Result> groups, std::size_t quantity_index,
                                 std::string_view name);

}  // namespace hastings::output
