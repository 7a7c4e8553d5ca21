#pragma once

#include "cmdwake/render/phrases.hpp"
#include "cmdwake/report/summary.hpp"

// The sentences that say what an answer covers, and how complete the record is. All are safe to print.
namespace cmdwake::render {

// The sentence with which a review opens.
std::string coverage_of(const report::Summary& summary, std::string_view scope,
                        std::string (*name_place)(std::string_view) = place_text);
// One sentence for each reason to think that the review misses something.
Strings doubts_about(const report::Summary& summary);
// For a review with none of those.
std::string lack_of_doubts(const report::Summary& summary);
// What the filters left out; empty if nothing.
std::string left_out_of(const report::Summary& summary);
// How many sessions had nothing to hold them back; empty if none is known to have had that.
std::string lack_of_restraint(const report::Summary& summary);
// For a review with no finding of high severity.
std::string verdict_on(const report::Summary& summary);
std::string packages_in_short(const report::Summary& summary);

// The file that the secrets came from, or else where the agent saw them.
std::string origin_of(const report::SecretGroup& group);
std::string names_of(const report::SecretGroup& group);

// What was checked and what cannot be seen, for a review that found nothing.
Strings limits_of(const report::Summary& summary);

std::string partial_warning(std::string_view reason, const Strings& labels);
// Empty if there are none. Whoever can write the store can forge an erasure, so no view passes over one.
std::string erasure_warning(std::span<const store::ErasureNote> erasures);

} // namespace cmdwake::render
