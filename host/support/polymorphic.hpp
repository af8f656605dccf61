// A copyable owner of a polymorphic object, like C++26's std::polymorphic.
#pragma once

#include <memory>

namespace hastings {

/// `Base::clone()` returns a std::unique_ptr<Base> to a copy. A default-constructed object is
/// empty.
template <class Base>
class Polymorphic {
 public:
  Polymorphic() = default;
  explicit Polymorphic(std::unique_ptr<Base> object) : object_(std::move(object)) {}
  Polymorphic(const Polymorphic& other) : object_(other.object_ ? other->clone() : nullptr) {}
  Polymorphic(Polymorphic&&) noexcept = default;
  Polymorphic& operator=(Polymorphic other) noexcept {
    object_ = std::move(other.object_);
    return *this;
  }
  ~Polymorphic() = default;

  Base& operator*() { return *object_; }
  const Base& operator*() const { return *object_; }
  Base* operator->() { return object_.get(); }
  const Base* operator->() const { return object_.get(); }

 private:
  std::unique_ptr<Base> object_;
};

}  // namespace hastings
