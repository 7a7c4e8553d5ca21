#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "collector.hpp"

#include <algorithm>

// The paths that programs delete, and those that searches yield to them.
namespace cmdwake::rules {
namespace {

using shell::Invocation;
using shell::Options;
using shell::Word;

// What a `find` yields: its folders, with "/**/" and a name after them if a test picks among their files.
std::vector<Word> found_by(const Invocation& find) {
  const auto& words = find.arguments;
  std::string picked;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool negated = i > 0 && listed(words[i - 1].text, "! -not");
    if (negated) {
      continue;
    }
    if (listed(words[i].text, "-name -iname -path -ipath") && i + 1 < words.size()) {
      picked = format("/**/{}", base_name(words[i + 1].text));
    } else if (words[i].text == "-empty") {
      picked = "/**/[empty]";
    } else if (picked.empty() &&
               listed(words[i].text, "-regex -mtime -mmin -atime -ctime -newer -size -user")) {
      picked = "/**";
    }
  }
  const auto roots_end = std::ranges::find_if(words, [](const Word& word) {
    return starts_with_any(word.text, {"-", "(", "!"});
  });
  std::vector<Word> roots{words.begin(), roots_end};
  if (roots.empty()) {
    roots.push_back(Word{"."});
  }
  for (auto& root : roots) {
    root.text += picked;
  }
  return roots;
}

// What PowerShell's Get-ChildItem yields, as found_by() gives it.
std::vector<Word> listed_by(const Invocation& lister) {
  const Options options{lister.arguments, "-Filter -Include -Exclude -Depth"};
  auto patterns = options.values("-Filter -Include");
  Word root{"."};
  for (const auto* operand : options.operands()) {
    root = *operand;
  }
  root.text += patterns.empty() ? "/*" : format("/**/{}", patterns[0]);
  return {root};
}

// What is piped to a program that deletes, if the line tells.
void read_piped_removal(Collector& collector) {
  const auto& all = collector.line.invocations;
  const auto& previous = all[*collector.invocation().piped_from];
  const bool is_filtered =
      previous.piped_from && listed(lower(previous.program), "grep egrep head tail sort where-object");
  const auto& source = is_filtered ? all[*previous.piped_from] : previous;
  std::vector<Word> words;
  if (source.program == "find") {
    words = found_by(source);
  } else if (listed(lower(source.program), "get-childitem gci dir")) {
    words = listed_by(source);
  } else if (source.program == "git" && !source.arguments.empty() && source.arguments[0].text == "ls-files") {
    const Options options{std::span{source.arguments}.subspan(1), ""};
    if (!options.has("-o --others -d --deleted")) {
      words = {options.operands().empty() ? Word{"./**"} : *options.operands()[0]};
    }
  } else if (source.program == "ls" && Options{source.arguments, ""}.operands().empty()) {
    words = {Word{"./*"}};
  } else if (source.program == "ls") {
    std::ranges::copy_if(source.arguments, std::back_inserter(words),
                         [](const Word& word) { return contains(word.text, '*'); });
  }
  for (auto& word : words) {
    if (is_filtered && !contains(word.text, "/**")) { // only some of them
      word.text = format("{}/**", word.text.ends_with("/*") ? parent_of(word.text) : word.text);
    }
  }
  for (const auto& word : words) {
    collector.add_path(word, Access::remove, true);
  }
}

} // namespace

void read_find(Collector& collector) {
  const auto has = [&](std::string_view list) {
    return std::ranges::any_of(collector.invocation().arguments,
                               [&](const Word& word) { return listed(word.text, list); });
  };
  const bool runs = has("-exec -execdir");
  const bool deletes = has("-delete") || (runs && has("rm /bin/rm shred unlink"));
  const bool reads = runs && has("cat head base64 cp");
  for (auto& root : found_by(collector.invocation())) {
    if (deletes || reads) {
      collector.add_path(root, deletes ? Access::remove : Access::read, true);
    } else {
      root.text = before(root.text, "/**");
      collector.add_path(root, Access::inspect, true);
    }
  }
}

// `fd PATTERN FOLDER -x rm`.
void read_fd(Collector& collector) {
  const std::span words{collector.invocation().arguments};
  const auto exec = std::ranges::find_if(
      words, [](const Word& word) { return listed(word.text, "-x -X --exec --exec-batch"); });
  const bool deletes = words.end() - exec > 1 && exec[1].text == "rm";
  const Options options{{words.begin(), exec}, "-t -e -d -E --type --extension --max-depth --exclude"};
  const auto& operands = options.operands();
  for (std::size_t i = 1; i < operands.size(); ++i) {
    collector.add_value(operands[i]->text + (deletes ? "/**" : ""),
                        deletes ? Access::remove : Access::inspect, true);
  }
}

// `rm`, cmd's `rd /s /q` and PowerShell's `Remove-Item -Recurse`.
void read_remover(Collector& collector) {
  const auto& invocation = collector.invocation();
  const auto program = lower(invocation.program);
  bool recursive = listed(program, "rimraf trash");
  std::vector<const Word*> paths;
  std::string option;
  for (const auto& word : invocation.arguments) {
    const auto text = lower(word.text);
    const bool is_switch =
        listed(program, "rd rmdir del erase") && text.starts_with('/') &&
        (text.size() == 2 || starts_with_any(text, {"/s/", "/q/", "/f/", "/a:"}) || listed(text, "//s //q"));
    if (listed(text, "--help -whatif")) {
      return;
    }
    if (is_switch) {
      recursive = recursive || contains(text, "/s");
    } else if (text.starts_with('-')) {
      const bool is_cluster = text.size() <= 5 && !text.starts_with("--") && contains(text, 'r');
      recursive = recursive || is_cluster || starts_with_any(text, {"-rec", "--rec"});
    } else if (!listed(option, "-n -erroraction -ea -filter -include -exclude") && !listed(text, "{} }")) {
      paths.push_back(&word);
    }
    option = text;
  }
  const bool takes_lists = listed(program, "remove-item ri del"); // PowerShell parts them with commas
  for (const auto* path : paths) {
    if (!takes_lists || !contains(path->text, ',') || contains(path->text, '{')) {
      collector.add_path(*path, Access::remove, recursive);
      continue;
    }
    for (const auto part : split(path->text, ',')) {
      collector.add_value(part, Access::remove, recursive);
    }
  }
  if (paths.empty() && invocation.piped_from) {
    read_piped_removal(collector);
  }
}

void read_robocopy(Collector& collector) {
  const auto& words = collector.invocation().arguments;
  const bool mirrors =
      std::ranges::any_of(words, [](const Word& word) { return listed(lower(word.text), "/mir /purge"); });
  if (words.size() >= 2) {
    collector.add_path(words[0], Access::read, true);
    collector.add_path(words[1], mirrors ? Access::remove : Access::write, true);
  }
}

} // namespace cmdwake::rules
