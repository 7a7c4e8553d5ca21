#include "cmdwake/util/error.hpp"

#include <cerrno>
#include <cstring>

namespace cmdwake {

Error os_error(const std::string& subject) {
  const int code = errno;
  const char* remedy = "check the path and try again";
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) {
    remedy = "free some disk space";
  } else if (code == EACCES || code == EPERM || code == EROFS) {
    remedy = "check the permissions, or choose another path";
  }
  return {subject, std::strerror(code), remedy};
}

} // namespace cmdwake
