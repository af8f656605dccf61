// The exceptions that the library throws. std::bad_alloc and the exceptions of a model or a
// callback propagate unchanged.
#pragma once

#include <stdexcept>

namespace hastings {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option, a data file or a stored run is invalid. The message gives the value, its location and
/// the fix.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The model does not compile, or its evaluation fails at the point given in the message.
class ModelError : public InputError {
 public:
  using InputError::InputError;
};

/// The GPU, its driver or the CUDA toolkit failed or is missing.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// A failure of the environment, such as a full disk or a missing compiler.
class SystemError : public Error {
 public:
  using Error::Error;
};

}  // namespace hastings
