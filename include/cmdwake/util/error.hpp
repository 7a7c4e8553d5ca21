#pragma once

#include <stdexcept>
#include <string>

namespace cmdwake {

// A failure worded for the user: what went wrong, why, and what to do about it. The text may hold
// recorded bytes, so whoever prints it escapes it.
class Error : public std::runtime_error {
public:
  Error(const std::string& subject, const std::string& cause, std::string remedy)
      : std::runtime_error(subject + ": " + cause), m_remedy(std::move(remedy)) {}

  const std::string& remedy() const { return m_remedy; }

private:
  std::string m_remedy;
};

// The Error for the current errno.
Error os_error(const std::string& subject);

} // namespace cmdwake
