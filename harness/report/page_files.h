#pragma once

#include <string_view>

// The files of page/, which the build embeds.

namespace redstep {

extern const std::string_view kPageHtml;
extern const std::string_view kPageStyle;
extern const std::string_view kPageScript;

}  // namespace redstep
