#include "system/socket.h"

#include <sys/socket.h>

namespace antibase {

void allow_quick_restart(int socket) {
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
}

bool widen_backlog(int socket) { return listen(socket, SOMAXCONN) == 0; }

}  // namespace antibase
