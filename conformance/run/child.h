// A child process that speaks in lines. Neither it nor its own children outlive this object, or
// this program, however that ends.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace stridewise::conformance {

class Child {
 public:
  enum class Event : std::uint8_t { Line, Ended, TimedOut, TooLong };

  // Throws if the program cannot be started. `echo` passes its standard error on.
  Child(const std::vector<std::string>& command, bool echo);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Never blocks: what the pipe does not take goes out during `read_line`.
  void write(std::string_view text);
  // Takes the time that it waited off `seconds`. Throws `Interrupted`.
  Event read_line(std::string& line, double& seconds, std::size_t longest);
  // Closes its input, and gives it a moment to end by itself.
  void finish();

  // After `Ended`: "was killed by signal 11 (Segmentation fault)".
  std::string fate();
  bool stopped_reading() const { return input_.get() < 0; }
  std::string_view unfinished_line() const { return std::string_view(incoming_).substr(consumed_); }
  // The end of its standard error.
  const std::string& errors() const { return error_tail_; }

 private:
  class Descriptor {
   public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
      std::swap(number_, other.number_);
      return *this;
    }
    ~Descriptor();
    int get() const { return number_; }

   private:
    int number_;
  };

  static std::pair<Descriptor, Descriptor> make_pipe();
  static bool drain(Descriptor& pipe, std::string& into);
  void flush();
  // Moves what it can through the pipes. False if nothing came in.
  bool exchange(int milliseconds);
  bool has_ended();

  Descriptor lifeline_;
  Descriptor input_;
  Descriptor output_;
  Descriptor error_;
  pid_t group_ = 0;
  pid_t process_ = 0;
  std::optional<int> status_;
  bool echo_;
  std::string outgoing_;
  std::size_t sent_ = 0;
  std::string incoming_;
  std::size_t consumed_ = 0;
  std::size_t searched_ = 0;
  std::string error_tail_;
};

}  // namespace stridewise::conformance
