# Has Codex work on a task, and records all that it runs. docs/teams.md explains the steps.
name: Agent

on:
  workflow_dispatch:
    inputs:
      task:
        description: What the agent should do
        required: true

permissions:
  contents: read

defaults:
  run:
    shell: bash # which GitHub starts with pipefail, so that the agent's failure is not lost in the pipe

jobs:
  agent:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Install cmdwake
        env:
          ARCHIVE_URL: ${{ vars.CMDWAKE_ARCHIVE_URL }}
          ARCHIVE_SHA256: ${{ vars.CMDWAKE_ARCHIVE_SHA256 }}
        run: |
          cd "$RUNNER_TEMP"
          curl --fail --silent --show-error --location --output cmdwake.tar.gz "$ARCHIVE_URL"
          echo "$ARCHIVE_SHA256  cmdwake.tar.gz" | sha256sum --check
          mkdir cmdwake
          tar -xzf cmdwake.tar.gz -C cmdwake --strip-components=1
          echo "$RUNNER_TEMP/cmdwake/bin" >> "$GITHUB_PATH"
          echo "CMDWAKE_DB=$RUNNER_TEMP/store/audit.db" >> "$GITHUB_ENV"

      - name: Install Codex
        run: npm install --global @openai/codex@0.177.3

      - name: Run the agent
        timeout-minutes: 45 # less than the job's, which leaves time for the steps below
        env:
          CODEX_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          TASK: ${{ inputs.task }}
        run: codex exec --json --sandbox workspace-write -- "$TASK" | cmdwake hook

      - name: Export the record
        if: always()
        run: cmdwake export > "$RUNNER_TEMP/agent-record.jsonl"

      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: agent-record
          path: ${{ runner.temp }}/agent-record.jsonl
          retention-days: 30

      - name: Write the review as the job's summary
        if: always()
        run: cmdwake review --format markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Fail on a serious finding, or if the record is empty or has a gap
        if: always()
        run: cmdwake review --fail-on high > /dev/null
