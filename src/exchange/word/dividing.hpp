#pragma once

#include <span>
#include <vector>

#include "exchange/retagging.hpp"

namespace tomeglot {

struct EditedShare {
  StyledText text;
  bool runs_on = false;  ///< it is in one paragraph with the share before it
};

/// Deals out what an editor has made of several texts, one share for each. It is cut where they met, or at the nearest
/// end of a sentence if they now run into each other. With no such end, a paragraph takes all and leaves the next share
/// empty, while parts of one paragraph are cut at a space.
std::vector<EditedShare> divide(std::span<const StyledText> shown, const StyledText& edited, bool are_paragraphs);

/// With the sign of a paragraph between them.
StyledText as_paragraphs(std::span<const StyledText> texts);

}  // namespace tomeglot
