// What a server must set on its listening socket that its HTTP library does not.
#pragma once

namespace antibase {

// Lets a server start again at once on its port, but not share it with another.
void allow_quick_restart(int socket);

// Lets as many connections wait as the system allows. Returns false if it fails.
[[nodiscard]] bool widen_backlog(int socket);

}  // namespace antibase
