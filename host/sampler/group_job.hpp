// The sampling of one group of rows under `--by`.
#pragma once

#include "host/sampler/configuration.hpp"
#include "host/sampler/driver.hpp"
#include "host/sampler/session.hpp"
#include "host/state/group_draw_shape.hpp"

namespace hastings {

/// An error in the model or the data ends only this group, and is recorded in its result.
class GroupJob final : public Job {
 public:
  /// `result` is assigned, with `label` as its group, when the group finishes or fails.
  GroupJob(const Session& session, const GroupDrawShape& shape, const std::string& label,
           Result& result)
      : session_(session), shape_(shape), label_(label), result_(result) {}

  /// `shared_data` owns the tables of the arrays that all groups share.
  void start(const Data& rows, std::size_t group, const BoundData& shared_data) {
    state_ = std::make_unique<State>(session_, rows, group, shared_data);
    state_->machine.start();
  }

  SamplerStateMachine* get_active_machine() override { return state_ ? &state_->machine : nullptr; }

  [[nodiscard]] DrawSelection select_draws() const override {
    return shape_.get_thinning().get_selection(state_->machine.get_statistics().draw_count + 1);
  }

  void finish_task(Draws& draws) override {
    state_->stored_draws.add(shape_.get_thinning(), draws);
    if (!state_->machine.is_finished()) return;
    try {
      result_ = state_->machine.get_result();
    } catch (const InputError& error) {
      handle_error(error);
      return;
    }
    result_.draws = shape_.select_last(state_->stored_draws.get_draws(session_.config.thin));
    result_.seconds.warmup = seconds.warmup;
    result_.seconds.sampling = seconds.sampling;
    finish();
  }

  void handle_error(const InputError& error) override {
    result_ = make_empty_result(session_.config, session_.layout);
    result_.error = error.what();
    finish();
  }

 private:
  struct State {
    State(const Session& session, const Data& rows, std::size_t group, const BoundData& shared_data)
        : data(rows, session.layout, session.config.is_single_precision, &shared_data),
          machine(session.make_context(data, group, 1), session.bind_unconstrained(data)) {}

    BoundData data;
    SamplerStateMachine machine;
    DrawStore stored_draws;
  };

  void finish() {
    result_.group = label_;
    state_.reset();
  }

  const Session& session_;
  const GroupDrawShape& shape_;
  const std::string& label_;
  Result& result_;
  std::unique_ptr<State> state_;  ///< Null unless the group is in progress.
};

}  // namespace hastings
