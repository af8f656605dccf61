// The boundary between the library and a model compiled for the CPU. The step is compiled once,
// into the library, and calls the model through these functions a tile of chains at a time.
#pragma once

#include <hastings/kernels/model/binding.hpp>

namespace hastings::kernels {

/// Resolves a model's names when the host evaluates it at one point with bounds checks. Its methods
/// throw to report an error in the model.
class Inspector : public math::CheckHandler {
 public:
  struct Declaration {
    int size;
    bool is_vector;
    math::DomainKind kind;
    double lower, upper;
  };

  virtual DataView<double> bind_data(const char* name, bool is_scalar) = 0;
  /// Also initialises the parameter's coordinates in `x`, if they are not yet set.
  virtual VariableBinding bind_parameter(const char* name, const Declaration& declaration) = 0;
  virtual VariableBinding bind_report(const char* name, int i, bool is_vector) = 0;
  virtual void emit_quantity(int quantity, double value) = 0;
  virtual void handle_index_error(const char* name, double i, int extent) = 0;

  double* x = nullptr;       ///< The coordinates of the point.
  double* values = nullptr;  ///< Scratch for the constrained elements of parameter vectors.
  bool is_constrained_space = false;
  math::CheckState* check_state = nullptr;  ///< The model's, set when an evaluation begins.

 protected:
  ~Inspector() = default;
};

/// A tile of chains. Arrays are indexed [coordinate][lane].
template <class T>
struct Tile {
  const void* model;
  BindingTable layout;
  const DataView<T>* data_views;
  int lane_count;
  int active_lane_count;  ///< Later lanes are padding, which a model may skip.
  T* scratch;             ///< Aligned; 2 * `layout.parameter_count` rows.
};

/// The arguments of the `CounterRng` of a tile's first chain.
struct StepAddress {
  u64 seed;
  u32 population_index;
  u32 first_chain;
  u64 step_index;
};

template <class T>
struct TileFunctions {
  /// A tile's `lane_count` is a multiple of this. It is 0 if this precision was not compiled.
  int lane_count = 0;
  void (*compute_density)(const Tile<T>&, T* x, T* prior, T* likelihood) = nullptr;
  void (*compute_quantities)(const Tile<T>&, T* x, T* output) = nullptr;
  void (*propose)(const Tile<T>&, const StepAddress&, T* from, T* to,
                  T* log_hastings_ratio) = nullptr;
};

/// How the host verifies a model's proposal.
enum class ProposalClaim { none, symmetry, density };

/// The model with checked number types, in f64.
struct InspectionFunctions {
  const void* model = nullptr;
  Density<double> (*inspect_density)(const void* model, Inspector&) = nullptr;
  /// Runs the model's proposal once from the first `size` of the inspector's `values`, which it
  /// overwrites, and returns the log Hastings ratio. It uses the next 2 * `size` as scratch.
  double (*inspect_proposal)(const void* model, Inspector&, int size, u64 step_index) = nullptr;
  ProposalClaim proposal_claim = ProposalClaim::none;
  /// Whether the functions are in a shared library that has a line table.
  bool has_line_table = false;
};

struct HostCode {
  Path path = Path::lanes;
  bool has_proposal = false;
  /// Whether the model's local variables may not fit on a thread's own stack.
  bool needs_large_stack = false;
  const void* model = nullptr;
  InspectionFunctions inspection;
  TileFunctions<float> f32;
  TileFunctions<double> f64;
};

}  // namespace hastings::kernels
