// Chooses the interval of length 2 pi in which each periodic coordinate is represented.
//
// A vector of periodic centres has one element per coordinate, NaN for those that are not periodic,
// and is empty if none is.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "host/model/layout.hpp"
#include "host/state/chain_storage.hpp"

namespace hastings {

inline bool is_periodic(std::span<const double> periodic_centres, int coordinate) {
  return !periodic_centres.empty() && !std::isnan(periodic_centres[coordinate]);
}

/// Wraps each of `angles` to within pi of `centre`.
void wrap_angles(std::span<double> angles, double centre);

/// Centres each periodic coordinate's interval on its chains, wraps the chains into it, and returns
/// the centres.
std::vector<double> centre_periodic_coordinates(ChainStorage& storage, const Layout& layout);

/// Limits the diagonal of `factor` to 2 pi for periodic coordinates, where longer steps are
/// accepted just as often and so would grow without bound. `factor` is a diagonal or a row-major
/// matrix.
void limit_periodic_scales(std::span<double> factor, std::span<const double> periodic_centres);

}  // namespace hastings
