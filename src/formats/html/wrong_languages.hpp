#pragma once

#include <set>

#include "container/xml.hpp"
#include "text/language.hpp"

namespace tomeglot {

/// In a translated page, the elements that declare a third language although their text is now in the target's.
/// Programs stamp their user's language on each paragraph. A few words within a paragraph are taken at their word.
std::set<const XmlNode*> find_wrong_languages(const XmlNode& root, const LanguagePair& languages);

}  // namespace tomeglot
