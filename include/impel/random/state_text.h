// The state of an engine or a distribution as text: decimal numbers with spaces between them.
#pragma once

#include <iosfwd>
#include <limits>
#include <type_traits>
#include <utility>

namespace impel::detail {

/// Writes or reads the parts of a state, whatever format the stream is in, and then restores that format.
template <class Stream>
class state_text {
 public:
  explicit state_text(Stream& stream)
      : stream_(stream), flags_(stream.flags(Stream::dec | Stream::skipws)), precision_(stream.precision()) {
    stream.width(0);
  }
  state_text(const state_text&) = delete;
  state_text& operator=(const state_text&) = delete;
  ~state_text() {
    stream_.flags(flags_);
    stream_.precision(precision_);
  }

  template <class Part>
  state_text& write(const Part& part) {
    if (started_) stream_ << ' ';
    started_ = true;
    if constexpr (std::is_arithmetic_v<Part>) {
      stream_.precision(std::numeric_limits<Part>::max_digits10);
      stream_ << +part;
    } else {
      stream_ << part;
    }
    return *this;
  }

  /// Reads a number, and fails the stream if it is above `most`.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  state_text& read(Number& part, std::type_identity_t<Number> most = std::numeric_limits<Number>::max()) {
    decltype(+part) number{};  // Promoted, or a byte would be read as a character.
    stream_ >> number;
    if (number < std::numeric_limits<Number>::lowest() || number > most) stream_.setstate(Stream::failbit);
    part = static_cast<Number>(number);
    return *this;
  }

  template <class Engine>
    requires std::is_class_v<Engine>
  state_text& read(Engine& part) {
    stream_ >> part;
    return *this;
  }

  /// Assigns what was read, unless any part of it was bad.
  template <class State>
  Stream& commit(State& target, const State& parsed) {
    if (stream_) target = parsed;
    return stream_;
  }

  Stream& stream() { return stream_; }

 private:
  Stream& stream_;
  typename Stream::fmtflags flags_;
  decltype(std::declval<Stream&>().precision()) precision_;
  bool started_ = false;
};

}  // namespace impel::detail
