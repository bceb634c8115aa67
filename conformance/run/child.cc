#include "conformance/run/child.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <mutex>
#include <system_error>

#include "conformance/run/interrupt.h"

extern char** environ;

namespace stridewise::conformance {
namespace {

constexpr std::size_t kErrorTailBytes = 4096;
constexpr int kPollMilliseconds = 50;

// A `group` of 0 starts a new one.
pid_t spawn(std::vector<std::string> command, const std::array<int, 3>& streams, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  pid_t process = 0;
  const int error = posix_spawnp(&process, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  return process;
}

void reap(pid_t process) {
  while (waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace

Child::Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::pair<Child::Descriptor, Child::Descriptor> Child::make_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Child::Child(const std::vector<std::string>& command, bool echo) : echo_(echo) {
  // No other child may start between the making of a pipe and its marking as close-on-exec.
  static std::mutex starting;
  const std::lock_guard lock(starting);
  std::signal(SIGPIPE, SIG_IGN);
  auto [watched, lifeline] = make_pipe();
  auto [its_input, input] = make_pipe();
  auto [output, its_output] = make_pipe();
  auto [error, its_error] = make_pipe();
  // The leader of the group kills it when this program's end of the lifeline closes. That covers
  // what no handler can: SIGKILL.
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  group_ = spawn({"/bin/sh", "-c", "read line; kill -s KILL 0"},
                 {watched.get(), nowhere.get(), nowhere.get()}, 0);
  try {
    process_ = spawn(command, {its_input.get(), its_output.get(), its_error.get()}, group_);
  } catch (...) {
    kill(group_, SIGKILL);
    reap(group_);
    throw;
  }
  for (const Descriptor* end : {&input, &output, &error}) fcntl(end->get(), F_SETFL, O_NONBLOCK);
  lifeline_ = std::move(lifeline);
  input_ = std::move(input);
  output_ = std::move(output);
  error_ = std::move(error);
}

Child::~Child() {
  kill(-group_, SIGKILL);
  if (!status_) {
    kill(process_, SIGKILL);  // It may have left the group.
    reap(process_);
  }
  reap(group_);
}

void Child::write(std::string_view text) {
  if (stopped_reading()) return;
  const bool pipe_is_full = sent_ < outgoing_.size();
  if (2 * sent_ > outgoing_.size()) outgoing_.erase(0, std::exchange(sent_, 0));
  outgoing_ += text;
  if (!pipe_is_full) flush();
}

void Child::flush() {
  const ssize_t count = ::write(input_.get(), outgoing_.data() + sent_, outgoing_.size() - sent_);
  if (count >= 0) {
    sent_ += count;
  } else if (errno != EAGAIN && errno != EINTR) {
    input_ = Descriptor();
  }
}

bool Child::drain(Descriptor& pipe, std::string& into) {
  std::array<char, 1 << 16> block;
  const ssize_t count = read(pipe.get(), block.data(), block.size());
  if (count > 0) into.append(block.data(), count);
  if (count == 0) pipe = Descriptor();
  return count > 0;
}

bool Child::exchange(int milliseconds) {
  std::array<pollfd, 3> pipes{{{sent_ < outgoing_.size() ? input_.get() : -1, POLLOUT, 0},
                               {output_.get(), POLLIN, 0},
                               {error_.get(), POLLIN, 0}}};
  if (poll(pipes.data(), pipes.size(), milliseconds) <= 0) return false;
  if (pipes[0].revents != 0) flush();
  const bool answered = pipes[1].revents != 0 && drain(output_, incoming_);
  const std::size_t before = error_tail_.size();
  const bool complained = pipes[2].revents != 0 && drain(error_, error_tail_);
  if (echo_) std::fwrite(error_tail_.data() + before, 1, error_tail_.size() - before, stderr);
  if (error_tail_.size() > kErrorTailBytes) {
    error_tail_.erase(0, error_tail_.size() - kErrorTailBytes);
  }
  return answered || complained;
}

bool Child::has_ended() {
  int status = 0;
  if (!status_ && waitpid(process_, &status, WNOHANG) == process_) status_ = status;
  return status_.has_value();
}

Child::Event Child::read_line(std::string& line, double& seconds, std::size_t longest) {
  using Clock = std::chrono::steady_clock;
  for (Clock::time_point last = Clock::now();;) {
    const std::size_t end = incoming_.find('\n', searched_);
    if (end != std::string::npos) {
      line.assign(incoming_, consumed_, end - consumed_);
      consumed_ = searched_ = end + 1;
      return Event::Line;
    }
    incoming_.erase(0, std::exchange(consumed_, 0));
    searched_ = incoming_.size();
    if (incoming_.size() > longest) return Event::TooLong;
    if (interrupted()) throw Interrupted();
    if (output_.get() < 0) return Event::Ended;
    if (seconds <= 0) return Event::TimedOut;
    // Its own children may hold the pipe open after its death.
    if (!exchange(kPollMilliseconds) && has_ended() && !exchange(0)) return Event::Ended;
    // Time for which the whole machine stood still is not held against it.
    const Clock::time_point now = Clock::now();
    seconds -= std::min(std::chrono::duration<double>(now - last).count(), 0.25);
    last = now;
  }
}

void Child::finish() {
  input_ = Descriptor();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (std::chrono::steady_clock::now() < deadline && !interrupted()) {
    if (!exchange(1) && has_ended()) break;
    incoming_.clear();
    consumed_ = searched_ = 0;
  }
  exchange(0);
}

std::string Child::fate() {
  finish();
  if (!status_) return "closed its standard output";
  const int status = *status_;
  if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

}  // namespace stridewise::conformance
