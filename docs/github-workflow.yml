# Copy to .github/workflows/golden.yml in a repository that holds a Voyant workspace.
name: Golden conversations

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  golden:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      # In a workspace made by `voyant init`, check out Voyant's source into a folder of its own
      # (another checkout step, with `repository` and `path`), and name that folder here.
      - name: Install Voyant
        env:
          SOURCE: .
        run: pip install -c "$SOURCE/constraints.txt" "$SOURCE"

      # Replay needs no key and no model, also for a suite that was recorded with a provider. To let
      # CI call one, give this step its settings under `env`, with LLM_API_KEY from a secret, and
      # change the mode to auto.
      - name: Run the suite and hold it to the baseline
        run: |
          mkdir -p reports
          papermill notebooks/golden_run.ipynb reports/golden_run.ipynb \
            -p mode replay -p junit reports/junit.xml

      - name: Write the report and the job summary
        if: ${{ !cancelled() }}
        run: |
          voyant report --run latest --out reports/report.html --markdown reports/summary.md
          cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: voyant-report
          path: |
            reports/report.html
            reports/junit.xml
            reports/golden_run.ipynb
