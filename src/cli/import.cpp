#include "cmdwake/agents/agent.hpp"
#include "cmdwake/analysis/analysis.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/record/importer.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::cli {
namespace {

std::string summary_of(const record::ImportSummary& summary) {
  auto text = format("Read {}: {} new events ({}), {} already known, {} unreadable.",
                     counted(summary.files, "file"), summary.new_events, counted(summary.new_calls, "call"),
                     summary.known_events, summary.unreadable_records);
  if (summary.pruned_events > 0) {
    text += format(" Left out {} from before a prune.", counted(summary.pruned_events, "event"));
  }
  if (summary.skipped_files > 0) {
    text += format(" Skipped {} of another kind.", counted(summary.skipped_files, "file"));
  }
  if (summary.failed_files > 0) {
    text += format(" Nothing could be read from {}.", counted(summary.failed_files, "file"));
  }
  return text;
}

void note_folders(const record::ImportSummary& summary) {
  for (const auto& [repo, folders] : summary.tied_folders) {
    note(format("Tied to {}: the sessions in {}.", abbreviate_home(repo),
                render::first_few({folders.begin(), folders.end()})));
  }
  if (!summary.mapped_outside_git.empty()) {
    Strings names;
    std::ranges::transform(summary.mapped_outside_git, std::back_inserter(names), abbreviate_home);
    note(format("--map leads to folders that are in no git work tree: {}. Their calls are recorded without "
                "commits; if there is a repository, import again with its folder as NEW.",
                render::first_few(names)));
  }
  if (const auto& absent = summary.absent_folders; !absent.empty()) {
    note(
        format("Not on this machine, and tied to no repository: {}. To find their commits, import again with "
               "--map OLD=NEW for a folder that was moved or copied, or --repo DIR for a clone.",
               render::first_few({absent.begin(), absent.end()})));
  }
}

int run_import(const Arguments& arguments) {
  std::vector<record::FolderMap> maps;
  std::ranges::transform(arguments.all("--map"), std::back_inserter(maps), record::FolderMap::parse);
  Workspace workspace{arguments};
  const bool by_default = !arguments.has("PATH");
  const auto wanted = by_default ? agents::log_folders() : arguments.all("PATH");
  auto paths = wanted;
  std::erase_if(paths, [&](const std::string& path) { return by_default && !path_exists(path); });
  auto files = record::files_under(paths);
  std::erase_if(files, [&](const record::LogFile& file) {
    return by_default && !file.is_closed_folder && !agents::has_log_name(file.path);
  });

  const auto summary = record::import_files(
      files,
      {workspace.store_file, arguments.text("--repo"), maps, render::progress_line("Importing"), report},
      workspace.config);
  workspace.out.paragraph("", summary_of(summary));
  workspace.out.flush();
  note_folders(summary);
  if (store::Store store{workspace.store_file}; store.exists()) {
    analysis::Analysis{store, workspace.config, render::progress_line("Analysing")}.fill_cache();
  }
  if (summary.files == 0 && summary.failed_files == 0) {
    Strings names;
    std::ranges::transform(wanted, std::back_inserter(names), abbreviate_home);
    if (!by_default) {
      throw Error{"nothing could be read from " + join(names, ", "), "no file there is an agent's log",
                  "`cmdwake import --help` lists the formats"};
    }
    note(format("Found no log in {}. Name other files or folders, or set {}.", join(names, ", "),
                join(agents::each(&agents::Agent::Traits::folder_variable), " or ")));
  } else if (summary.new_calls > 0 && workspace.out.is_terminal()) {
    note("Next: `cmdwake review`, or `cmdwake query`.");
  }
  return summary.failed_files == 0 ? 0 : 2;
}

} // namespace

Command import_command() {
  return {
      "import",
      "Record saved logs; with no path, those in the agents' own folders",
      "The format is told by content: " + join(agents::each(&agents::Agent::Traits::readable_files), ", ") +
          ", saved hook payloads, and cmdwake's own exports and mirrors. Importing again adds only "
          "what is new, so an interrupted import can be run again.\n"
          "A damaged record is reported and leaves a gap. A file of which nothing can be read is named, and "
          "the exit status is then 2.",
      {{"PATH", "", "Files, folders, or - for stdin", "", true},
       {"--repo", "DIR", "Tie the logs to this local clone; for those from another machine or a CI job"},
       {"--map", "OLD=NEW", "Read the logs' folder OLD as NEW; for a copied home, with several repositories",
        "", true}},
      {"cmdwake import", "cmdwake import ci-job.jsonl --repo .",
       "journalctl -t cmdwake -o cat | cmdwake import -"},
      run_import};
}

} // namespace cmdwake::cli
