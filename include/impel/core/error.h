// The exceptions that impel throws of its own.
#pragma once

#include <impel/core/config.h>

#include <new>
#include <system_error>

namespace impel {

using std::system_error;

namespace detail {

/// A `std::bad_alloc` that says which memory ran out.
class out_of_memory : public std::bad_alloc {
 public:
  explicit out_of_memory(const char* literal) noexcept : message_(literal) {}
  const char* what() const noexcept override { return message_; }

 private:
  const char* message_;
};

}  // namespace detail
}  // namespace impel
