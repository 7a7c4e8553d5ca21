#pragma once

#include "cmdwake/rules/assess.hpp"
#include "cmdwake/store/store.hpp"

namespace cmdwake::analysis {

// Finds the calls that took a package out again. Those come after the call that is judged, and may be another
// session's, so no rule can know of them.
class Uninstalls {
public:
  // For installs from that time on.
  Uninstalls(store::Store& store, Time since) : m_store(store), m_since(since) {}

  // The first call in the repository after the install that removed the package from where that had put it; 0
  // if there is none.
  Seq call_removing(const packages::Package& package, const rules::Assessment& of_install,
                    const Moment& install, const std::string& repo);
  // Says so in the findings about look-alikes.
  void add_to_findings(rules::Assessment& assessment, const Moment& install, const std::string& repo);

private:
  struct Uninstall {
    Moment moment;
    std::string repo;
    packages::InstallerRun run;
  };

  const std::vector<Uninstall>& all_of(const packages::Package& package);

  store::Store& m_store;
  Time m_since;
  std::map<std::pair<std::string, std::string>, std::vector<Uninstall>> m_known; // by ecosystem and name
};

} // namespace cmdwake::analysis
