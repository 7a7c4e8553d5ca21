#include "cmdwake/render/packages.hpp"

namespace cmdwake::render {

Record record_of(const PackageRow& row) {
  const auto& installed = row.installed;
  const auto& package = installed.package;
  const auto& call = installed.install->occurrence;
  return {{"ecosystem", package.ecosystem},
          {"name", package.name},
          {"version", package.version},
          {"pinned", package.pinned},
          {"looks_like", package.looks_like},
          {"call", call.call},
          {"time", call.time},
          {"outcome", name_of(call.outcome)},
          {"prompt", call.prompt},
          {"commit", call.commit},
          {"requested", package.requested},
          {"host", installed.install->host},
          {"evidence", name_of(installed.evidence)},
          {"match", row.match ? name_of(*row.match) : std::string_view{}},
          {"task", call.task},
          {"commit_estimated", call.commit_estimated},
          {"repo", installed.install->repo},
          {"lock_file", installed.lock.path},
          {"lock_commit", installed.lock.commit},
          {"local", package.local},
          {"install_script", package.install_script}};
}

Record sample_package_record() {
  const packages::Install install;
  return record_of(PackageRow{{.install = &install}});
}

} // namespace cmdwake::render
