#pragma once

#include "dispatch/observer.hpp"
#include "project/project.hpp"

// What a user is asked before a project takes in another version of its book, and told afterwards.
namespace tomeglot {

/// Throws if most of the work would leave the book, unless the user agrees. Otherwise it backs the store up.
void prepare_for_source(Project& project, const Source& source, Observer& observer);

void tell_of_source(const UnitSync& sync, Observer& observer);

}  // namespace tomeglot
