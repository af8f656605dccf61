// A program that links hastings::hastings. Compiled with g++, it runs on the CPU. Compiled with
// nvcc, it can also run on a GPU.
#include <hastings/make_model.hpp>
#include <iostream>

struct LinearRegression {
  template <class M>
  HASTINGS_FN void operator()(M& m) const {
    using namespace hastings;
    auto x = m.data("x");
    auto y = m.data("y");
    auto intercept = m.parameter("intercept");
    auto slope = m.parameter("slope");
    for (int i = 0; i < y.size(); ++i) m += normal_lpdf(y[i], intercept + slope * x[i], 0.5);
  }
};

int main() try {
  hastings::Data data;
  data.set("x", {0, 1, 2, 3, 4}).set("y", {1.1, 2.9, 5.2, 6.8, 9.1});
  const hastings::Result result =
      hastings::sample(hastings::make_model<LinearRegression, 2>(), data);
  std::cout << hastings::to_table(result);
  return result.converged ? 0 : 3;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
