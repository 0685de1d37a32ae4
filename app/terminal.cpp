#include "terminal.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "command_line.hpp"

namespace cbp::app {
namespace {

constexpr std::array polite_signals{SIGINT, SIGTERM, SIGHUP};
constexpr std::array abrupt_signals{SIGQUIT, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,
                                    SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGTSTP};

// Signal handlers can reach nothing else.
termios original;
volatile std::sig_atomic_t asked_to_end = 0;
volatile std::sig_atomic_t needs_redraw = 0;

void put(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(STDOUT_FILENO, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return;
        bytes.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
}

// No echo or line editing; the other screen, with no cursor or wrapping.
void take_over() {
    termios raw = original;
    raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    raw.c_iflag &= ~static_cast<tcflag_t>(IXON);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    put("\x1b[?1049h\x1b[?25l\x1b[?7l");
    needs_redraw = 1;
}

void put_back() {
    put("\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l");
    tcflush(STDIN_FILENO, TCIFLUSH);
    tcsetattr(STDIN_FILENO, TCSANOW, &original);
}

void handle(int signal, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_NODEFER;
    sigaction(signal, &action, nullptr);
}

// Lets the signal do what it would have done. Only Ctrl-Z comes back from that.
void on_abrupt_signal(int signal) {
    put_back();
    handle(signal, SIG_DFL);
    raise(signal);
    handle(signal, on_abrupt_signal);
    take_over();
}

// The first lets the tick end and the recording be written; a second does not wait.
void on_polite_signal(int signal) {
    if (asked_to_end != 0 && signal != SIGHUP) on_abrupt_signal(signal);
    asked_to_end = 1;
}

}  // namespace

Terminal::Terminal() {
    if (tcgetattr(STDIN_FILENO, &original) != 0 || isatty(STDOUT_FILENO) == 0)
        throw UsageError(
            "play needs a terminal\nto play without one, give the scenario an `input` script and use `run`");
    for (const int signal : polite_signals) handle(signal, on_polite_signal);
    for (const int signal : abrupt_signals) handle(signal, on_abrupt_signal);
    handle(SIGWINCH, [](int) { needs_redraw = 1; });
    take_over();
}

Terminal::~Terminal() {
    put_back();
    for (const int signal : abrupt_signals) handle(signal, SIG_DFL);
    for (const int signal : polite_signals) handle(signal, signal == SIGHUP ? SIG_IGN : SIG_DFL);
}

Terminal::Size Terminal::size() const {
    winsize window{};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    return window.ws_col == 0 || window.ws_row == 0 ? Size{} : Size{window.ws_col, window.ws_row};
}

void Terminal::show(const std::vector<std::string>& lines) {
    if (needs_redraw != 0) shown_.clear();
    needs_redraw = 0;
    std::string changes;
    for (std::size_t row = 0; row < lines.size(); ++row) {
        if (row >= shown_.size() || lines[row] != shown_[row])
            changes += fmt::format("\x1b[{}H\x1b[K{}", row + 1, lines[row]);
    }
    put(changes);
    shown_ = lines;
}

std::string Terminal::read(std::chrono::milliseconds longest) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, static_cast<int>(longest.count())) <= 0) return {};
    std::array<char, 256> bytes{};
    const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    hung_up_ |= count == 0 || (count < 0 && errno != EINTR);
    return {bytes.data(), count < 0 ? 0 : static_cast<std::size_t>(count)};
}

bool Terminal::is_closed() const { return hung_up_ || asked_to_end != 0; }

}  // namespace cbp::app
