// Compares an f32 run with f64 evaluations of the same points.
#pragma once

#include "host/state/chain_storage.hpp"
#include "host/state/run_config.hpp"

namespace hastings {

/// Throws InputError if rounding to f32 changes the model at the points in `storage`. The last of
/// `draws` must be the f32 kernel's values at those points.
void check_single_precision(const RunContext& context, const ChainStorage& storage,
                            const Draws& draws);

}  // namespace hastings
