// Makes the mistake that the data `case` selects. A test finds each line by its trailing comment.
#include <array>
#include <hastings/model.hpp>
#include <vector>
using namespace hastings;

void model(auto& m) {
  using Real = real<decltype(m)>;
  const auto y = m.data("y");
  const int selected_case = m.scalar("case");
  const int n = y.size();
  const auto x = m.parameters("x", 2);
  m.prior(std_normal_lpdf(x[0]) + std_normal_lpdf(x[1]));
  Real local[2] = {x[0], x[1]};
  std::array<Real, 2> array{x[0], x[1]};
  std::vector<double> vector(2);
  double weights[2] = {1, 2};
  auto sum = 0;
  int first = 0;
  int case_count = 0;
  const auto is_selected = [&] { return case_count++ == selected_case; };
  if (is_selected()) sum = sum + y[0];                          // int_sum
  if (is_selected()) first = y[1];                              // int_from_data
  if (is_selected()) m += -square(x[y[1]]);                     // data_index
  if (is_selected()) m += -square(x[int(y[1])]);                // parameter_index
  if (is_selected()) m += -square(local[int(y[1])]);            // local_read
  if (is_selected()) m += local[int(y[1])];                     // local_term
  if (is_selected()) local[int(y[1])] = x[0];                   // local_write
  if (is_selected()) local[int(y[1])] += x[0];                  // local_update
  if (is_selected()) weights[int(y[1])] += 1;                   // double_update
  if (is_selected()) m += -square(array[int(y[1])]);            // std_array
  if (is_selected()) vector[int(y[1])] = 1;                     // std_vector
  if (is_selected()) first = 6 % int(y[0]);                     // remainder
  if (is_selected()) m += normal_lpdf(x[0], 1 / y.size(), 1);   // reciprocal
  if (is_selected()) m += -n / 2 * square(x[0]);                // half_count
  if (is_selected()) weights[0] = (n + 2) / 2 + 1;              // assigned_quotient
  if (is_selected()) m += x[0] * int(n / 2) + y[n / 2] * x[1];  // intended_division
  m += -square(local[0] + local[1] + sum + first + weights[0] + vector[0]);
}
