#include "cmdwake/analysis/reading.hpp"

#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake {

void with_fields(Is<packages::Package> auto& p, auto& use) {
  use(p.ecosystem, p.name, p.version, p.pinned, p.requested, p.confirmed, p.missing, p.common, p.local,
      p.only_run, p.looks_like, p.listed_in, p.install_script);
}
void with_fields(Is<packages::InstallerRun> auto& run, auto& use) {
  use(run.ecosystem, run.folder, run.lock_use, run.lock_files, run.manifests, run.is_global, run.removal,
      run.requirement_files, run.names, run.local_projects, run.has_unknown_names);
}
// Without its rule, which is a pointer.
void with_fields(Is<rules::Finding> auto& finding, auto& use) {
  use(finding.message, finding.severity, finding.part.begin, finding.part.end, finding.cause,
      finding.repeats);
}
void with_fields(Is<rules::Secret> auto& secret, auto& use) {
  use(secret.kind, secret.name, secret.where, secret.file);
}
void with_fields(Is<rules::HostUse> auto& host, auto& use) {
  use(host.host, host.program, host.sends);
}
void with_fields(Is<rules::Assessment> auto& a, auto& use) {
  use(a.gist, a.targets, a.written, a.removed, a.swept, a.changed, a.may_have_changed_more, a.packages,
      a.own_tools, a.installers, a.too_many_packages, a.findings, a.secrets, a.hosts, a.read_before);
}
void with_fields(Is<analysis::Reading> auto& r, auto& use) {
  use(r.kind, r.outcome, r.time_estimated, r.understood, r.commits, r.assessment);
}

} // namespace cmdwake

namespace cmdwake::analysis {

std::string Context::root() const {
  if (!place.elsewhere) {
    return project;
  }
  // The session may have started below the clone's root, which then most likely has the name of ours.
  const auto name = format("/{}/", base_name(repo));
  if (const auto at = with_slashes(project).rfind(name); at != npos) {
    const auto end = at + name.size() - 1;
    if (is_folder(repo + with_slashes(project.substr(end)))) {
      return project.substr(0, end);
    }
  }
  return project;
}

std::string Context::in_our_clone(const std::string& path) const {
  if (!place.elsewhere) {
    return path;
  }
  const auto their_root = root();
  if (!is_within(path, their_root)) {
    return {};
  }
  return repo + with_slashes(path.substr(their_root.size()));
}

commits::Write write_by(const Call& call, const std::string& path, const rules::Assessment& assessment) {
  commits::Write write{moment_of(call),        call.session, with_slashes(path),
                       with_slashes(call.cwd), call.branch,  call.observed};
  if (std::ranges::binary_search(assessment.changed, path)) {
    write.span = (call.ended.value_or(call.time) - call.time).count();
    if (!call.elsewhere && is_within(path, call.repo)) { // the call's folder may be spelled through a link
      write.cwd = call.repo;
    }
  }
  return write;
}

std::string packed(const Reading& reading, std::int64_t context) {
  Strings rule_ids;
  for (const auto& finding : reading.assessment.findings) {
    rule_ids.emplace_back(finding.rule->id);
  }
  return pack(context, reading, rule_ids);
}

std::optional<std::int64_t> unpack_reading(std::string_view bytes, const rules::Assessor& assessor,
                                           Reading& reading) {
  std::int64_t context = 0;
  Strings rule_ids;
  unpack(bytes, context, reading, rule_ids);
  auto& findings = reading.assessment.findings;
  rule_ids.resize(findings.size());
  for (std::size_t i = 0; i < findings.size(); ++i) {
    findings[i].rule = assessor.rule_with_id(rule_ids[i]);
    if (findings[i].rule == nullptr) {
      return std::nullopt;
    }
  }
  return context;
}

} // namespace cmdwake::analysis
