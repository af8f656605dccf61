// Rejects a run whose output would replace or delete one of its input files. Files are compared by
// device and inode, so symbolic and hard links count.
#pragma once

#include <hastings/sampler.hpp>

namespace hastings {

/// Throws InputError if the model file or a data file is also a file of `output`.
void check_inputs_are_preserved(const Model& model, const Data& data, const Output& output);

/// The same for the files that `model` includes. Compile it for `precision` first.
void check_includes_are_preserved(const Model& model, Precision precision, const Output& output);

}  // namespace hastings
