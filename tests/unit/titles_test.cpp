#include "catch.hpp"
#include "cmdwake/model/title.hpp"
#include "cmdwake/render/local_paths.hpp"
#include "cmdwake/shell/gist.hpp"

namespace cmdwake {

TEST_CASE("a title is the first line that says something") {
  const auto [prompt, title] = GENERATE(table<std::string_view, std::string_view>({
      {"make the PDF sending work\n\nIt fails today.", "make the PDF sending work"},
      {"Implement the following plan:\r\n\r\n# Send invoices\r\n\r\n## Context", "Send invoices"},
      {"PLEASE IMPLEMENT THIS PLAN:\n1. Add a mailer", "1. Add a mailer"},
      {"# Context\n\nThe mailer is slow", "The mailer is slow"},
      {"# 修复登录\n细节", "修复登录"},
      {"<teammate-message teammate_id=\"lead\">\nFix the login test\n</teammate-message>",
       "Fix the login test"},
      {"<teammate-message teammate_id=\"lead\">Fix the login test</teammate-message>", "Fix the login test"},
      {"<system-reminder>\nBe brief\n</system-reminder>\nFix the login test", "Fix the login test"},
      {"<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>158</"
       "command-args>",
       "/review 158"},
      {"/review 158\nand be strict", "/review 158"},
      {"/tidy\n\n<!-- a note -->\nthe mailer", "/tidy the mailer"},
      {"<skill name=\"audit\" location=\"/x\">\nMany lines\n</skill>\n\nthe mailer", "/audit the mailer"},
      {"/usr/bin/make\nis missing", "/usr/bin/make"},
      {"<leader>x does nothing", "<leader>x does nothing"},
      {"centre it with <p>x</p>", "centre it with <p>x</p>"},
      {"[Image #1] [Image #2] why is this red?", "why is this red?"},
      {"I get this error:\n```text\nNo module named x\n```", "I get this error: No module named x"},
      {"**Send invoices**", "Send invoices"},
      {"**/*.py need a header", "**/*.py need a header"},
      {"ok\n---\nrename the mailer", "rename the mailer"},
      {"yes", "yes"},
      {"[Image #1]", "[Image #1]"},
      {"", ""},
  }));
  CHECK(title_of(prompt) == title);
}

TEST_CASE("the gist of a command is its chief program and subcommand") {
  const auto [command, gist] = GENERATE(table<std::string_view, std::string_view>({
      {"cd api && CGO=0 timeout 60 go test ./... 2>&1 | tail -5", "go test"},
      {"git -C api --no-pager diff | head", "git diff"},
      {"git add -A && git commit -m \"$(cat msg)\"", "git commit"},
      {"bash -c 'cargo build --release'", "cargo build"},
      {"source .venv/bin/activate; python3 -m pytest -x tests", "python3 -m pytest"},
      {"python3 tools/check.py all", "python3 check.py"},
      {".venv/bin/pytest tests", "pytest"},
      {"pnpm --filter web run test:unit", "pnpm run test:unit"},
      {"npx tsc --noEmit", "npx tsc"},
      {"gh pr view 12 --comments", "gh pr view"},
      {"gh api user", "gh api"},
      {"make -C build install", "make install"},
      {"echo start; grep needle notes", "grep"},
      {"mkdir build && cmake -B build", "cmake"},
      {"rm build", "rm"},
      {"A=1", ""},
  }));
  CHECK(shell::gist_of(shell::invocations_behind(command, {"/home/dev/site", "/home/dev"})) == gist);
}

TEST_CASE("local folders are taken out of a text") {
  render::LocalPaths paths;
  paths.add_work_tree("/home/dev/site");
  paths.add_work_tree(R"(C:\Users\dev\shop)");
  const auto [text, shortened] = GENERATE(table<std::string_view, std::string_view>({
      {"cd /home/dev/site && cc -I/home/dev/site/include '/home/dev/x.c'", "cd . && cc -I./include '~/x.c'"},
      {"/home/dev/site2 /home/dev/site.old /mnt/home/dev/site", "~/site2 ~/site.old /mnt/home/dev/site"},
      {R"(C:\Users\dev\shop\a C:/Users/dev/b /c/Users/dev/shop/c)", R"(.\a ~/b ./c)"},
  }));
  CHECK(paths.shortened(text) == shortened);
}

} // namespace cmdwake
