// Text as editors and Windows leave it, made plain.
#pragma once

#include <string>
#include <string_view>

namespace antibase {

// Takes UTF-8, UTF-16 with its mark, or Latin-1, with any line endings. Gives UTF-8 with line feeds, and without byte
// order marks or a final Control-Z. A no-break space becomes a space.
std::string plain_text(std::string_view bytes);

}  // namespace antibase
